//! What a model is and what it learnt.

use gnb::Likelihood;
use id3::Tree;
use model_io::Model;
use serde_json::{Value, json};
use table::{Field, Kind};

use super::{count, position, print, spread};
use crate::rules::{Rule, rules};
use crate::text::View;
use crate::words;

/// The output of `show` and `train`. [`View::Rules`] adds a tree's rules, and [`View::Brief`]
/// leaves out a Bayes model's likelihoods.
pub fn model(model: &Model, view: View) -> String {
    let (schema, fields) = (model.schema(), model.schema().features());
    let tree = if let Model::Tree(tree) = model { Some(tree) } else { None };
    let importance = |(feature, share): (usize, f64)| {
        let share = model.has_probabilities().then_some(share);
        json!({"column": fields[feature].name, "importance": share})
    };
    let mut all = json!({
        "algo": model.algorithm(),
        "target": schema.target().name,
        "classes": schema.classes(),
        "features": Value::from_iter(fields.iter().map(|field| field.name.as_str())),
        "rows": words::training_rows(model).map(count),
        "leaves": tree.map(Tree::leaves),
        "depth": tree.map(Tree::depth),
        "importances": Value::from_iter(words::ranked_importances(model).into_iter().map(importance)),
    });
    match (model, view) {
        (Model::Tree(tree), View::Rules) => {
            all["rules"] = rules(tree).into_iter().map(|found| rule(tree, found)).collect();
        }
        (Model::Tree(_), _) => {}
        (Model::Bayes(bayes), _) => {
            all["priors"] = bayes.log_priors().iter().map(|log_prior| log_prior.exp()).collect();
            all["temperature"] = bayes.temperature().into();
            if !matches!(view, View::Brief { .. }) {
                let columns = fields.iter().zip(bayes.likelihoods());
                all["likelihoods"] = columns.filter_map(likelihood).collect();
            }
        }
    }
    print(&all)
}

fn rule(tree: &Tree, rule: Rule) -> Value {
    json!({
        "conditions": rule.conditions,
        "prediction": words::answer(tree, rule.leaf),
        "support": tree.has_counts().then(|| count(tree.nodes()[rule.leaf].weight())),
        "confidence": words::confidence(tree, rule.leaf),
    })
}

/// Each list has one entry for each class.
fn likelihood((field, likelihood): (&Field, &Likelihood)) -> Option<Value> {
    let is_date = field.kind == Kind::Date;
    match likelihood {
        Likelihood::Constant => None,
        Likelihood::Normal(classes) => Some(json!({
            "column": field.name,
            "mean": Value::from_iter(classes.iter().map(|class| position(class.mean, is_date))),
            "sd": Value::from_iter(classes.iter().map(|class| spread(class.sd, 1, is_date))),
        })),
        Likelihood::Categorical(values) => {
            let shares = values.iter().map(|logs| Value::from_iter(logs.iter().map(|x| x.exp())));
            let shares = Value::from_iter(shares);
            Some(json!({"column": field.name, "values": field.categories(), "shares": shares}))
        }
    }
}
