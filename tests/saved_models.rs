//! Models saved by earlier releases. The files under `saved/` are never rewritten.

use crate::scratch::{Scratch, assert_same_answers};

#[test]
fn version_1_models_give_the_answers_that_they_gave() {
    let scratch = Scratch::new();
    scratch.copy_in("tests/saved/v1");
    for name in ["tree", "id3", "gnb", "imported"] {
        let proba = if name == "imported" { "" } else { "--proba" };
        for format in ["json", "ron"] {
            let answers =
                scratch.ok(&format!("bayleaf predict v1/{name}.{format} v1/rows.csv {proba}"));
            assert_same_answers(&answers, &scratch.read(&format!("v1/{name}.answers.csv")));
            scratch.ok(&format!("bayleaf show v1/{name}.{format}"));
        }
    }
}
