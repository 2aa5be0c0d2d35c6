//! `evaluate` and `compare`.

use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn unseen_labels_are_counted_and_unlabelled_rows_are_not() {
    let scratch = Scratch::new();
    scratch.write("train.csv", "x,y\np,A\np,A\nq,B\nq,B\n");
    scratch.write("test.csv", "x,y\np,A\nq,A\nq,B\nq,C\np,\n");
    scratch.ok("bayleaf train train.csv --algo id3 -o model.json");
    let found = scratch.json("bayleaf evaluate model.json test.csv");
    assert_eq!(found["classes"], json!(["A", "B", "C"]));
    assert_eq!(found["confusion"], json!([[1, 1, 0], [0, 1, 0], [0, 1, 0]]));
    assert_eq!(found["accuracy"], 0.5);
}

#[test]
fn nothing_is_learnt_from_held_out_noise_and_rare_classes_work() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| format!("{},k{},{}\n", random.f64(), random.u16(..400), random.char('a'..='b'));
    scratch.write(
        "noise.csv",
        "x,kind,y\n0.5,k1,rare\n".to_owned() + &(0..3000).map(row).collect::<String>(),
    );
    let found = scratch.json("bayleaf compare noise.csv");
    assert_eq!(found["results"].as_array().unwrap().len(), 4);
    for (index, algo) in ["tree", "id3", "gnb", "majority"].into_iter().enumerate() {
        assert_eq!(found["results"][index]["algo"], algo);
        assert!(found["results"][index]["accuracy"].as_f64().unwrap() < 0.54, "{algo}");
    }
}

#[test]
fn the_seed_decides_the_folds_and_the_threads_do_not() {
    let scratch = Scratch::new();
    let compare = |flags| scratch.json(&format!("bayleaf compare examples/loans.csv {flags}"));
    assert_eq!(compare("--threads 1"), compare("--threads 3"));
    assert_ne!(compare("--seed 1"), compare("--seed 2"));
    assert_eq!(scratch.json("bayleaf compare examples/fish.csv")["folds"], 5);
}

#[test]
fn class_weights_raise_the_recall_of_the_rare_class() {
    let scratch = Scratch::new();
    for algo in ["tree", "gnb"] {
        let recall = |flags| {
            scratch.ok(&format!(
                "bayleaf train examples/loans.csv --algo {algo} {flags} -o model.json"
            ));
            let found = scratch.json("bayleaf evaluate model.json examples/new-loans.csv");
            found["per_class"][0]["recall"].as_f64().unwrap()
        };
        assert!(recall("--class-weight balanced") > recall(""), "{algo}");
        assert!(recall("--class-weight default=20") > recall("--class-weight balanced"), "{algo}");
        assert!(scratch.ok("bayleaf show model.json").contains("Class weights (balanced)"));
    }
}

#[test]
fn an_imported_tree_finds_its_labels() {
    let scratch = Scratch::new();
    scratch.write("tree.pkl", "(dVx\n(dVp\nVA\nsVq\nVB\nss.");
    scratch.write("last.csv", "x,y\np,A\nq,B\n");
    scratch.write("first.csv", "class,x,y\nA,p,B\nB,q,A\n");
    scratch.write("none.csv", "y,x\nA,p\nB,q\n");
    for call in ["tree.pkl last.csv", "tree.pkl - < last.csv", "tree.pkl first.csv"] {
        assert_eq!(scratch.json(&format!("bayleaf evaluate {call}"))["accuracy"], 1.0, "{call}");
    }
    scratch.refused("bayleaf evaluate tree.pkl none.csv", 1, &["class"]);
    assert!(scratch.ok("bayleaf report last.csv --model tree.pkl -o -").contains("Predicting y"));
}
