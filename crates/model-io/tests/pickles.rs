//! Trees pickled by Python.

use model_io::Model;
use table::{Column, Table};

/// `shared = {"脚蹼": {0: "no", 1.5: "yes"}}` inside
/// `{"a": {-300: "no", True: shared, "x\\y": shared, None: 7}}`, in protocols 0, 1, 2 and 5.
/// Protocols 3 and 4 differ from 2 and 5 only in their number.
const PROTOCOLS: [&[u8]; 4] = [
    b"(dp0\nVa\np1\n(dp2\nI-300\nVno\np3\nsI01\n(dp4\nV\\u811a\\u8e7c\np5\n(dp6\nI0\ng3\nsF1.5\n\
      Vyes\np7\nsssVx\\u005cy\np8\ng4\nsNI7\nss.",
    b"}q\0X\x01\0\0\0aq\x01}q\x02(J\xd4\xfe\xff\xffX\x02\0\0\0noq\x03I01\n}q\x04X\x06\0\0\0\
      \xe8\x84\x9a\xe8\xb9\xbcq\x05}q\x06(K\0h\x03G?\xf8\0\0\0\0\0\0X\x03\0\0\0yesq\x07usX\x03\0\0\0\
      x\\yq\x08h\x04NK\x07us.",
    b"\x80\x02}q\0X\x01\0\0\0aq\x01}q\x02(J\xd4\xfe\xff\xffX\x02\0\0\0noq\x03\x88}q\x04X\x06\0\0\0\
      \xe8\x84\x9a\xe8\xb9\xbcq\x05}q\x06(K\0h\x03G?\xf8\0\0\0\0\0\0X\x03\0\0\0yesq\x07usX\x03\0\0\0\
      x\\yq\x08h\x04NK\x07us.",
    b"\x80\x05\x95E\0\0\0\0\0\0\0}\x94\x8c\x01a\x94}\x94(J\xd4\xfe\xff\xff\x8c\x02no\x94\x88}\x94\
      \x8c\x06\xe8\x84\x9a\xe8\xb9\xbc\x94}\x94(K\0h\x03G?\xf8\0\0\0\0\0\0\x8c\x03yes\x94us\x8c\x03\
      x\\y\x94h\x04NK\x07us.",
];

#[test]
fn every_protocol_gives_the_same_tree_and_invents_nothing() {
    let rows = Table::new(vec![
        Column::categories("a", ["-300", "True", "x\\y", "", "new"]),
        Column::categories("脚蹼", ["0", "1.5", "0", "0", "0"]),
    ])
    .unwrap();
    for pickle in PROTOCOLS {
        let model = Model::from_bytes(pickle).unwrap();
        assert_eq!(model.predict(&rows).unwrap().labels(), ["no", "yes", "no", "7", ""]);
        assert_eq!(model.predict_proba(&rows), Err(table::Error::NoProbabilities));
        let saved = model.to_text(model_io::Format::Ron);
        assert_eq!(Model::from_bytes(saved.as_bytes()).unwrap(), model);
    }
}

#[test]
fn python_2_strings_are_decoded() {
    let utf8 =
        b"(dp0\r\nS'\\xe7\\xba\\xb9\\xe7\\x90\\x86'\r\np1\r\n(dp2\r\nL1L\r\nS\"it's\"\r\np3\r\nss.";
    let gbk = b"\x80\x02}q\0U\x04\xce\xc6\xc0\xedq\x01}q\x02U\x04\xc7\xe5\xce\xfaU\x04\xba\xc3\xb9\xcfss.";
    for (pickle, label) in [(&utf8[..], "it's"), (gbk, "好瓜")] {
        let model = Model::from_bytes(pickle).unwrap();
        assert_eq!(model.schema().features()[0].name, "纹理");
        assert_eq!(model.schema().classes(), [label]);
    }
}

#[test]
fn a_bare_label_is_a_tree() {
    assert_eq!(Model::from_bytes(b"Vyes\np0\n.").unwrap().schema().classes(), ["yes"]);
}

#[test]
fn objects_cycles_and_exploding_subtrees_are_refused() {
    let mut doubling = b"\x80\x02K\x01q\0".to_vec();
    for _ in 0..60 {
        doubling.extend(b"}U\x01a}(K\0h\0K\x01h\0usq\0");
    }
    doubling.push(b'.');
    let cases: [(&[u8], &str); 5] = [
        (b"cbuiltins\nrange\n(I3\ntR.", "Python object"),
        (b"\x80\x02]q\0.", "a list"),
        (b"\x80\x02}q\0U\x01a}K\0h\0ss.", "limit"),
        (&doubling, "limit"),
        (&PROTOCOLS[3][..40], "cut short"),
    ];
    for (pickle, expected) in cases {
        let fault = Model::from_bytes(pickle).unwrap_err().to_string();
        assert!(fault.contains(expected), "{fault}");
    }
}
