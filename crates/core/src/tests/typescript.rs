//! The TypeScript types that are made from the Rust ones. `make typescript` rewrites their files.

use super::support::in_repository;
use crate::derive::account::Part;
use crate::derive::compare::{Direction, Match};
use crate::export::{comparison, report};
use crate::history::Surroundings;
use crate::history::SurveyDetail;
use crate::history::job::{Job, JobFile};
use crate::history::location::{Location, PlaceInArchive, SessionLink};
use crate::present::comparison::Given;
use crate::read::format::{Database, Home, NearbyFolder, Schema};
use regex_lite::{Captures, Regex};
use ts_rs::{Config, TS};

const HEADER: &str = "// Written by `make typescript` from the Rust types. Edit those, and not this file.";

/// TypeScript tells a call from a message by its `kind`, where Rust has an `Option`.
const ROWS: &str = r#"export type CallRow = Cell & Call & { kind: "tool" | "subtool" };

/** A numbered cell of the Trajectory. */
export type Row = (Cell & { kind: "user" | "message" }) | CallRow;"#;

/// A type's declaration. Its comments say `null` for `None`, and give names in camel case.
fn declaration<T: TS>() -> String {
    let config = Config::new().with_large_int("number");
    let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&config)).replace("`None`", "`null`");
    let snake_case = Regex::new(r"(`\w+)_(\w)").unwrap();
    let text = snake_case.replace_all(&text, |name: &Captures| format!("{}{}", &name[1], name[2].to_uppercase()));
    laid_out(&text)
}

/// ts-rs gives each comment three lines, and runs the fields together.
fn laid_out(text: &str) -> String {
    let text = Regex::new(r"/\*\*\n \* (.*)\n \*/").unwrap().replace_all(text, "/** $1 */");
    let field_start = Regex::new(r"(= \{|,) (\w+\??: |\}(;|$))").unwrap();
    let mut lines = Vec::new();
    for line in text.lines().map(str::trim_end) {
        let line = if line.starts_with("/**") { line.into() } else { field_start.replace_all(line, "$1\n$2") };
        lines.extend(line.lines().map(String::from));
    }
    let first_field = lines.iter().position(|line| line.starts_with("export")).unwrap() + 1;
    for line in lines[first_field..].iter_mut().filter(|line| !line.starts_with('}')) {
        line.insert_str(0, "  ");
    }
    lines.join("\n")
}

fn check(path: &str, declarations: &[String]) {
    let path = in_repository(path);
    let text = format!("{HEADER}\n\n{}\n", declarations.join("\n\n"));
    if std::env::var_os("SUBLANE_REWRITE_TYPESCRIPT").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == text,
        "{} is out of date: run `make typescript`",
        path.display()
    );
}

macro_rules! declarations {
    ($($type:ty),+) => { vec![$(declaration::<$type>()),+] };
}

#[test]
fn the_report_is_up_to_date() {
    use report::*;
    let mut declarations = declarations!(
        Report,
        Row,
        RowKind,
        Call,
        Timing,
        Stop,
        Background,
        Lane,
        Request,
        PriceSource,
        Tokens,
        Child,
        Change,
        Finding,
        FindingKind,
        Profile,
        ProfileNode,
        ProfileKind,
        CostByRate,
        Context,
        Growth,
        Setup,
        SetupKind,
        Summary,
        Outcome,
        TokenTotals,
        Cost,
        Family,
        Time,
        Part,
        Tally,
        Warning
    );
    declarations.push(ROWS.into());
    check("js/src/report.ts", &declarations);
}

#[test]
fn the_comparison_is_up_to_date() {
    use comparison::*;
    let declarations = declarations!(
        ComparisonData,
        Change,
        Amount,
        Direction,
        Part,
        ComparedTool,
        Difference,
        Given,
        AlignedCall,
        Match,
        ComparedCall
    );
    check("js/src/comparison.ts", &declarations);
}

#[test]
fn what_the_command_is_told_is_up_to_date() {
    let declarations = declarations!(
        Home,
        Database,
        Schema,
        Surroundings,
        NearbyFolder,
        Location,
        PlaceInArchive,
        SessionLink,
        Job,
        JobFile,
        SurveyDetail
    );
    check("js/src/command/engine-types.ts", &declarations);
}
