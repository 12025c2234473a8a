//! Names a shell script by the programs that it runs: `go test`, `npm run build`, `go build; go test`.

use super::shell::{SimpleCommand, simple_commands};

const MOST_NAMED: usize = 4;
/// How many shells within shells are looked into.
const DEEPEST_SHELL: usize = 2;

/// These come before the program that does the work.
const PREFIXES: &str = "sudo doas timeout gtimeout env time nice nohup exec command stdbuf xargs \
    if then else elif do while until ! { = try";
/// Those options of the prefixes that take a value.
const PREFIX_OPTIONS: &str = "-u -g -k -s -n -I -P";
/// A command that begins with one of these runs nothing.
const KEYWORDS: &str = "for foreach case select function fi done esac } [ [[ catch finally";
/// These are named only if nothing else is run.
const INCIDENTAL: &str = "cd pushd popd export set unset source . echo printf true false : test exit local trap read \
    break continue return set-location push-location pop-location write-host write-output";
/// After a pipe, these only shape what another program wrote.
const FILTERS: &str = "head tail grep egrep rg sed awk sort uniq wc tee cat cut tr jq less more column nl findstr \
    select-object select-string sort-object where-object foreach-object measure-object out-string out-null out-file \
    format-table format-list convertfrom-json convertto-json";
const SHELLS: &str = "sh bash zsh dash pwsh powershell";
const INTERPRETERS: &str = "python python3 py node tsx ruby perl php";
const WITH_SUBCOMMAND: &str = "git go cargo npm pnpm yarn bun deno npx bunx uvx docker podman kubectl helm terraform \
    gh aws az gcloud pip pip3 uv poetry pipenv conda make just task dotnet mvn gradle gradlew apt apt-get brew \
    systemctl rustup composer bundle rake swift flutter dart mix";
/// These programs have subcommands of subcommands.
const WITH_TWO_SUBCOMMANDS: &str = "gh aws az gcloud";
/// So have these subcommands, where they run a script or a tool of the project.
const RUNNERS: &str = "npm:run npm:exec pnpm:run pnpm:exec yarn:run bun:run deno:task uv:run uv:pip poetry:run \
    pipenv:run bundle:exec docker:compose go:mod go:tool";
/// Options that stand before a subcommand and take a value.
const OPTIONS_WITH_VALUE: &str =
    "-C -c -f -F -n -p -R -w --prefix --cwd --dir --filter --git-dir --namespace --project --repo";

/// Empty if the script runs nothing.
pub(in crate::derive) fn command_name(script: &str) -> String {
    let mut names = ScriptNames::default();
    names.add_script(script, 0);
    if names.working.is_empty() {
        return names.last_incidental;
    }
    if names.working.len() > MOST_NAMED {
        names.working.truncate(MOST_NAMED);
        names.working.push("…".into());
    }
    names.working.join("; ")
}

#[derive(Default)]
struct ScriptNames {
    /// Each once, in order.
    working: Vec<String>,
    last_incidental: String,
}

impl ScriptNames {
    fn add_script(&mut self, script: &str, depth: usize) {
        for command in simple_commands(script) {
            if self.working.len() <= MOST_NAMED {
                self.add_command(&command, depth);
            }
        }
    }

    fn add_command(&mut self, command: &SimpleCommand, depth: usize) {
        let Some((path, arguments)) = without_prefixes(&command.words).split_first() else { return };
        let program = file_name(path).trim_end_matches(".exe");
        let is_name = program.starts_with(|first: char| first.is_alphanumeric() || "._:".contains(first));
        if !is_name || is_among(program, KEYWORDS) || (command.is_piped && is_among(program, FILTERS)) {
            return;
        }
        if is_among(program, INCIDENTAL) {
            self.last_incidental = program.into();
        } else if let Some(script) = inline_script(program, arguments).filter(|_| depth < DEEPEST_SHELL) {
            self.add_script(script, depth + 1);
        } else {
            let name = with_subcommands(program, arguments);
            if !self.working.contains(&name) {
                self.working.push(name);
            }
        }
    }
}

fn without_prefixes(mut words: &[String]) -> &[String] {
    let mut is_after_prefix = false;
    while let Some((word, rest)) = words.split_first() {
        let is_prefix = is_among(word, PREFIXES);
        let is_its_argument = is_after_prefix && word.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        if !is_prefix && !is_its_argument && !is_variable(word) {
            break;
        }
        is_after_prefix |= is_prefix;
        let value_count = usize::from(is_its_argument && is_among(word, PREFIX_OPTIONS));
        words = rest.get(value_count..).unwrap_or_default();
    }
    words
}

/// `NAME=value`, or PowerShell's `$name`.
fn is_variable(word: &str) -> bool {
    match word.split_once('=') {
        Some((name, _)) => !name.contains('/'),
        None => word.starts_with('$') && !word.contains('/'),
    }
}

/// The script that a shell is given with `-c`.
fn inline_script<'a>(program: &str, arguments: &'a [String]) -> Option<&'a String> {
    let flag = arguments.iter().position(|argument| is_among(argument, "-c -lc -ec -command"))?;
    arguments.get(flag + 1).filter(|_| is_among(program, SHELLS))
}

fn with_subcommands(program: &str, arguments: &[String]) -> String {
    let mut words = vec![program];
    if is_among(program, SHELLS) || is_among(program, INTERPRETERS) {
        words.extend(what_is_interpreted(arguments));
    } else if is_among(program, WITH_SUBCOMMAND) {
        let mut subcommands = operands(arguments).into_iter().take_while(|operand| is_subcommand(operand));
        if let Some(first) = subcommands.next() {
            words.push(first);
            if is_among(program, WITH_TWO_SUBCOMMANDS) || is_among(&format!("{program}:{first}"), RUNNERS) {
                words.extend(subcommands.next());
            }
        }
    }
    words.join(" ")
}

/// `-m pytest`, or a script's file name. Nothing for code that is given inline.
fn what_is_interpreted(arguments: &[String]) -> Vec<&str> {
    for (index, argument) in arguments.iter().enumerate() {
        match argument.as_str() {
            "-m" => return arguments[index..].iter().take(2).map(String::as_str).collect(),
            "--test" => return vec![argument],
            "-c" | "-e" | "-p" | "-" => break,
            path if !path.starts_with('-') && path.contains('.') => return vec![file_name(path)],
            _ => {}
        }
    }
    Vec::new()
}

/// The arguments that are neither options nor their values.
fn operands(arguments: &[String]) -> Vec<&str> {
    let mut operands = Vec::new();
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        if OPTIONS_WITH_VALUE.split(' ').any(|option| option == argument) {
            rest.next();
        } else if !argument.starts_with(['-', '+']) && !argument.contains('=') {
            operands.push(argument.as_str());
        }
    }
    operands
}

fn is_subcommand(word: &str) -> bool {
    let is_plain = word.chars().all(|character| character.is_ascii_alphanumeric() || "-_:".contains(character));
    is_plain && word.starts_with(char::is_alphabetic)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Ignores case, as PowerShell does.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
