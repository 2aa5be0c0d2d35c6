//! The manual's commands print what it says they print.
//!
//! In a `console` block, `$ ` starts a command, and a line of `...` stands for any lines. Each page
//! has one scratch folder. Other blocks are not run here.

use std::fs;

use crate::scratch::{Scratch, workspace};

/// Each command with the lines under it.
fn sessions(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().expect("a block starts with a command").1.push(line),
            }
        }
    }
    commands
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn every_session_in_the_manual_is_true() {
    let docs = fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut count = 0;
    for path in pages.chain([workspace().join("README.md")]) {
        let (page, scratch) = (fs::read_to_string(&path).unwrap(), Scratch::new());
        for (command, shown) in sessions(&page) {
            let (_, printed, _) = scratch.run(&format!("({command}) 2>&1"));
            let lines: Vec<&str> = printed.lines().map(str::trim_end).collect();
            assert!(matches(&shown, &lines), "{}: `{command}` printed\n{printed}", path.display());
            count += 1;
        }
    }
    assert!(count >= 15, "only {count} commands were found");
}

#[test]
fn every_command_has_an_example_and_every_flag_is_in_the_reference() {
    let scratch = Scratch::new();
    let reference = fs::read_to_string(workspace().join("docs/commands.md")).unwrap();
    let help = scratch.ok("bayleaf --help");
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<&str> = names.filter(|&name| !name.is_empty() && name != "help").collect();
    assert!(names.contains(&"train"));
    for name in names {
        let help = scratch.ok(&format!("bayleaf {name} --help"));
        assert!(help.split_once("Example").unwrap().1.contains(&format!("bayleaf {name}")));
        assert!(reference.contains(&format!("`{name} ")), "{name}");
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(reference.contains(flag), "{name} {flag}");
        }
    }
}
