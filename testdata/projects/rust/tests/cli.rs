use std::process::{Command, Output};

fn split_bill(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_split-bill"))
        .args(arguments)
        .output()
        .expect("the program starts")
}

#[test]
fn prints_the_shares() {
    assert_eq!(split_bill(&["10", "3"]).stdout, b"3.34 3.33 3.33\n");
}

#[test]
fn fails_without_arguments() {
    let output = split_bill(&[]);
    assert!(!output.status.success());
    assert!(output.stderr.starts_with(b"Usage:"));
}
