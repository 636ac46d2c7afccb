use std::process::ExitCode;

use split_bill::{money, split};

const USAGE: &str = "Usage: split-bill AMOUNT PEOPLE";

fn run(arguments: &[String]) -> Result<String, String> {
    match arguments {
        [flag] if flag == "--help" => Ok(USAGE.to_string()),
        [amount, people] => {
            let people = people.parse().map_err(|_| USAGE)?;
            let shares = split(money::parse(amount)?, people)?;
            let shares: Vec<String> = shares.into_iter().map(money::display).collect();
            Ok(shares.join(" "))
        }
        _ => Err(USAGE.to_string()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments) {
        Ok(output) => {
            println!("{output}");
            ExitCode::SUCCESS
        }
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::FAILURE
        }
    }
}
