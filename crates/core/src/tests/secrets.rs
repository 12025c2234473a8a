//! Masking what is made to be sent. Every secret here is made up as the test runs.

use super::cases::{files, open};
use super::history::compared;
use super::log::Log;
use super::properties::seeds;
use super::support::{Session, in_repository, shared, typed_report_of};
use crate::analyze::read_snapshot;
use crate::derive::Index;
use crate::derive::findings::Diagnosis;
use crate::export::{Export, comparison};
use crate::hash::mix;
use crate::pace::run_without_pauses;
use crate::phrase::Language::English;
use crate::present::digest::excerpt;
use crate::present::digest::summary::RunSummary;
use crate::present::findings::FindingLine;
use crate::secrets::{Masker, Secrets};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Every secret repeats these, so that a part of one is seen too.
const MARKER: &str = "9f3c7b";

fn lower(length: usize) -> String {
    MARKER.chars().cycle().take(length).collect()
}

fn upper(length: usize) -> String {
    lower(length).to_uppercase()
}

/// Each text that holds a secret, and what masking makes of it.
fn planted() -> Vec<(String, &'static str)> {
    let key_lines = [lower(30) + &upper(34), upper(64), lower(12) + "=="].join("\n");
    vec![
        (format!("sk-ant-api03-{}AA", lower(93)), "[masked:anthropic-api-key]"),
        (format!("sk-proj-{}", lower(120)), "[masked:openai-api-key]"),
        (format!("sk-{}", lower(32)), "[masked:api-key]"),
        (format!("ghp_{}", lower(36)), "[masked:github-pat]"),
        (format!("github_pat_{}", lower(82)), "[masked:github-fine-grained-pat]"),
        (format!("glpat-{}", lower(20)), "[masked:gitlab-pat]"),
        (format!("AKIA{}", upper(16)), "[masked:aws-access-token]"),
        (format!("AIza{}", lower(35)), "[masked:gcp-api-key]"),
        (format!("xoxb-1234567890-1234567890-{}", lower(24)), "[masked:slack-token]"),
        (format!("sk_live_{}", lower(24)), "[masked:stripe-access-token]"),
        (format!("npm_{}", lower(36)), "[masked:npm-access-token]"),
        (format!("hf_{}", lower(34)), "[masked:huggingface-access-token]"),
        (format!("SG.{}.{}", lower(22), lower(43)), "[masked:sendgrid-api-token]"),
        (format!("pypi-AgEIcHlwaS5vcmc{}", lower(60)), "[masked:pypi-upload-token]"),
        (format!("abc8Q~{}", lower(34)), "[masked:azure-ad-client-secret]"),
        (format!("eyJ{}.eyJ{}.{}", lower(20), lower(30), lower(40)), "[masked:jwt]"),
        (
            format!("-----BEGIN RSA PRIVATE KEY-----\n{key_lines}\n-----END RSA PRIVATE KEY-----"),
            "-----BEGIN RSA PRIVATE KEY-----\n[masked:private-key]\n[masked:private-key]\n[masked:private-key]\n-----END RSA PRIVATE KEY-----",
        ),
        (format!("postgres://app:{}@x@db:5432/shop", lower(12)), "postgres://app:[masked:password]@db:5432/shop"),
        (format!("-H 'Authorization: Bearer {}'", lower(13)), "-H 'Authorization: Bearer [masked:authorization]'"),
        (format!("Authorization: Basic {}==", lower(14)), "Authorization: Basic [masked:authorization]"),
        (format!("'Cookie: id={}; theme=dark'", lower(15)), "'Cookie: [masked:cookie]'"),
        (format!("curl -u me:{} host", lower(16)), "curl -u me:[masked:password] host"),
        (format!("DEPLOY_TOKEN={}&&make", lower(17)), "DEPLOY_TOKEN=[masked:token]&&make"),
        (format!("password: {}!", lower(18)), "password: [masked:password]"),
        (format!(r#"{{"clientSecret": "{}"}}"#, lower(19)), r#"{"clientSecret": "[masked:secret]"}"#),
        (format!("aws_secret_access_key = {}/x", lower(38)), "aws_secret_access_key = [masked:key]"),
        (format!("--api-key {} go", lower(21)), "--api-key [masked:api-key] go"),
        (format!("<password>{}</password>", lower(22)), "<password>[masked:password]</password>"),
    ]
}

fn masked(text: &str) -> String {
    Masker::default().masked(text).unwrap_or(text.into())
}

#[test]
fn a_mask_names_its_kind_and_the_rest_of_the_text_stays() {
    for (text, expected) in planted() {
        assert_eq!(masked(&format!("before {text} after 后")), format!("before {expected} after 后"));
        assert_eq!(masked(expected), expected, "a mask is no secret");
        let quoted_twice = |text: &str| json!(json!({"output": format!("line\n{text}\nline")}).to_string()).to_string();
        assert_eq!(masked(&quoted_twice(&text)), quoted_twice(expected));
    }
}

#[test]
fn a_secret_is_found_after_a_colour_a_percent_escape_and_a_line_number() {
    let key = format!("sk-{}", lower(32));
    assert_eq!(
        masked(&format!("\u{1b}[1m{key}\u{1b}[0m %22{key}")),
        "\u{1b}[1m[masked:api-key]\u{1b}[0m %22[masked:api-key]"
    );
    let numbered =
        |first: &str, last: &str| format!("1\t+-----BEGIN PRIVATE KEY-----\n2\t+{first}\n3\t+{last}\n4\t+-----END");
    assert_eq!(
        masked(&numbered(&(lower(30) + &upper(34)), "ab==")),
        numbered("[masked:private-key]", "[masked:private-key]")
    );
}

#[test]
fn a_value_is_found_however_its_name_is_joined_to_it() {
    for (template, kind) in [
        (r#"password: str = "S""#, "password"),
        (r#"const API_TOKEN: &str = "S";"#, "token"),
        (r#"api_key = b"S""#, "api-key"),
        ("password =\n  '''S'''", "password"),
        ("API_TOKEN ?= S", "token"),
        ("**Password:** S", "password"),
        ("`API_TOKEN`: S", "token"),
        ("API key: S", "api-key"),
        ("password：S，", "password"),
        ("PASS=S", "secret"),
        ("smtp_pass: S", "password"),
        ("GITHUB_TOKEN_PROD=S", "secret"),
        ("name: DB_PASSWORD\n  value: S", "password"),
        (r#"{"name":"DB_PASSWORD","value":"S"}"#, "password"),
        (r#"define("DB_PASSWORD", "S")"#, "password"),
        ("ENV API_TOKEN S", "token"),
        ("my password is S.", "password"),
        (r#"Authorization: Token token="S""#, "token"),
        ("https://S@host/repo.git", "token"),
        ("?access_token%3DS", "token"),
    ] {
        let (before, after) = template.rsplit_once('S').unwrap();
        for secret in [lower(20), lower(5000)] {
            // A long user's name in an address is past what is looked at.
            if secret.len() == 20 || !before.ends_with("//") {
                assert_eq!(masked(&format!("{before}{secret}{after}")), format!("{before}[masked:{kind}]{after}"));
            }
        }
    }
    assert_eq!(masked(&format!("A_TOKEN=-{}", lower(20))), "A_TOKEN=[masked:token]");
}

/// Also as a string of JSON, and as one inside another.
#[track_caller]
fn assert_masked(text: &str, expected: &str) {
    let mut text = text.to_string();
    let mut expected = expected.to_string();
    for _ in 0..3 {
        assert_eq!(masked(&text), expected);
        text = json!({"command": text, "next": "word"}).to_string();
        expected = json!({"command": expected, "next": "word"}).to_string();
    }
}

#[test]
fn a_password_is_found_after_the_flag_of_its_program() {
    for template in [
        "curl -sSu me:PW host",
        "curl -ume:PW host",
        "curl.exe --user='me:PW'",
        "curl host \\\n  -H 'Accept: a; q=1' \\\n  --proxy-user me:PW",
        "curl -H \"D: $(date -u +%s)\" -d \"{\\\"q\\\":\\\"select 1;\\\"}\" -u me:PW",
        "curl -A \"curl/8\" -H \"A: b; c\" -u me:PW",
        "mysql -u mysql -pPW shop",
        "/usr/bin/mysqldump -e \"select 1;\" -p'PW' | gzip",
        "mariadb -pPW",
        "sshpass -p PW ssh -p 22 host",
        "docker login -u me -p PW registry",
        "redis-cli -h db -a PW ping",
    ] {
        for password in ["hunter".into(), lower(5000)] {
            assert_masked(&template.replace("PW", &password), &template.replace("PW", "[masked:password]"));
        }
    }
    assert_masked("curl -U proxy:hunter -u me:hunter", "curl -U proxy:[masked:password] -u me:[masked:password]");
    assert_masked(
        "curl -H 'X-Api-Key: abcdefgh1' -u me:hunter",
        "curl -H 'X-Api-Key: [masked:api-key]' -u me:[masked:password]",
    );
}

#[test]
fn a_value_is_masked_whole_whatever_its_quotes() {
    for (text, expected) in [
        (r#"{"password":"ab\"cd'ef","user":"me"}"#, r#"{"password":"[masked:password]","user":"me"}"#),
        (r"password = 'ab\'cdef' # old", "password = '[masked:password]' # old"),
        (r#"{"password":123456,"n":1234}"#, r#"{"password":"[masked:password]","n":1234}"#),
        ("password: my_old_pw\nuser: me", "password: [masked:password]\nuser: me"),
        ("password: my_old_pw", "password: [masked:password]"),
        (r#"-H 'Cookie: id="a1"; theme=dark; s="b2"' host"#, "-H 'Cookie: [masked:cookie]' host"),
        (r##"API_KEY="abcdefgh1234"# the real key"##, r##"API_KEY="[masked:api-key]"# the real key"##),
        (r#"Cookie: id=a1; empty="#, "Cookie: [masked:cookie]"),
    ] {
        assert_masked(text, expected);
    }
}

#[test]
fn masking_leaves_json_whole_whatever_stands_in_it() {
    let long_word = "a".repeat(130);
    let pieces = [
        "curl -u ",
        "mysql -p",
        "Cookie: id=",
        "password",
        "TOKEN=",
        "me:",
        ": ",
        "=",
        ",",
        ";",
        " ",
        "\n",
        "\"",
        "'",
        "`",
        "\\",
        "$A",
        "后",
        "1234",
        "hunter2abc",
        &long_word,
    ];
    for seed in seeds(20_000) {
        let text_of = |field: u64| -> String {
            let choices = (0..6).map(|place| mix(mix(seed, field), place) >> 8);
            choices.map(|choice| pieces[choice as usize % pieces.len()]).collect()
        };
        let text = json!([text_of(0), null, {"key": text_of(1), "count": 1234}, text_of(2)]).to_string();
        let masked = masked(&text);
        let value: Value = serde_json::from_str(&masked).unwrap_or_else(|_| panic!("{text} became {masked}"));
        assert_eq!(json!([value[1], value[2]["count"], value[3].is_string()]), json!([null, 1234, true]), "{text}");
    }
    let cut_at_its_start = format!("curl -u me:,{long_word}=");
    assert_eq!(masked(&cut_at_its_start), cut_at_its_start);
}

#[test]
fn a_secret_that_is_found_by_its_name_is_masked_where_it_has_none() {
    let secret = lower(20);
    let mut log = Log::begun();
    log.call(0, "a", "bash").result(1, "a", &format!("login failed for {secret}"));
    log.call(2, "b", "bash").result(3, "b", &format!("DB_PASSWORD={secret}"));
    let (masked, count) = prepared(&log.session(), Secrets::Masked);
    assert_eq!(masked.results(), ["login failed for [masked:password]", "DB_PASSWORD=[masked:password]"]);
    assert_eq!(count, 1);
}

#[test]
fn different_secrets_have_different_masks() {
    let text = "A_TOKEN=abcdefgh1 B_TOKEN=abcdefgh2 C_TOKEN=abcdefgh1";
    assert_eq!(masked(text), "A_TOKEN=[masked:token] B_TOKEN=[masked:token-2] C_TOKEN=[masked:token]");
}

#[test]
fn ids_hashes_paths_code_and_placeholders_stay() {
    for text in [
        "commit 4b1d3f09c2a7e8d1b5f6a0c9e3d2b1a0f9e8d7c6 toolu_01AbCdEfGhIjKlMnOpQrStUv 0199a2b3-4c5d-7e8f-9a0b-1c2d3e4f5a6b",
        "task-management-and-scheduling-service risk-assessment_of_the_whole_system",
        "PWD=/home/me/shop OLDPWD=/Users/me TOKEN_FILE=~/.token MAX_TOKENS=100000000",
        "GITHUB_TOKEN=$GITHUB_TOKEN NPM_TOKEN=${{ secrets.NPM }} API_KEY=<your key> API_KEY=your_api_key_here",
        r#"{"input_tokens": 123456789, "token": null, "password": "", "cache_key": "a1b2c3d4e5f6a7b8c9d0"}"#,
        "let token = lexer.next_token(); password: string; password = user.password; token: CancellationToken",
        "if password == expected { apiKey = os.Getenv(\"API_KEY\") }",
        r#"input("Password: ") print("token:", token) Password: incorrect"#,
        "https://example.com:8080/a@b http://localhost:3000 ssh://git@host:22/x postgres://me:${PASS}@db",
        "docker run -u 1000:1000 image; a basic understanding of Bearer authentication",
        r#"{"a":"-----BEGIN PRIVATE KEY-----","n":123456789012345678901234,"in":"/Users/me/projects/shop/keys"}"#,
        "apiKey: process.env.AUTH0_API_KEY, token = base64Token2, password: SecretStr, AccessToken: testExchangedTok",
        r#"credentials: "same-origin", "password="+pwd+"&a", "pwd": "osc99", use --password option"#,
        "cat: /etc/passwd: Operation not permitted --- PASS: TestSomethingQuiteLong",
        "GOOGLE_APPLICATION_CREDENTIALS=config/service2/sa.json CACHE_KEY=4b1d3f09c2a7e8d1b5f6a0c9e3d2b1a0",
        "mysql -u me -p shop; mkdir -pv out && mysql -p$PW | find . -print\nmysql -V\nfind . -path x",
        "docker run --name mysql -p3306:3306 image; find /var/lib/mysql -print; gcc -lmysqlclient -pthread",
        r#"Run `mysql -u root -p` to log in. system("mysql -p" + pw + " db") ["mysql -p",null,"x"] {"mysql -p":1,"a":2}"#,
        r#"{"pattern":"Cookie: sid=\"abc","path":"x","Enter 'password'": 1234}"#,
        "User { password: new_password, name } password = old_password\n{\"password\": 0, \"passwd\": 1234.5}",
        "basic src/v2/components/Button docker://node:18@sha256:4b1d",
    ] {
        assert_eq!(masked(text), text);
    }
}

const LOGS: [&str; 13] = [
    "claude/run.jsonl",
    "codex/run.jsonl",
    "copilot/run.jsonl",
    "dsh/run.jsonl",
    "gemini/run.jsonl",
    "gemini/older.json",
    "host/snapshot.json",
    "jaeger/run.json",
    "opencode/export.json",
    "opencode/run.jsonl",
    "otlp/run.jsonl",
    "pi/run.jsonl",
    "snapshot/version-1-claude.json",
];
const STAND_IN: &str = "PLANTED";

/// The path of each string and number, without the positions in lists.
fn field_paths(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| field_paths(field, &format!("{path}/{name}"), paths))
        }
        Value::Array(items) => items.iter().for_each(|item| field_paths(item, path, paths)),
        _ => drop(paths.insert(path.into())),
    }
}

fn plant(value: &mut Value, path: &str, wanted: &str) {
    match value {
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, field)| plant(field, &format!("{path}/{name}"), wanted))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| plant(item, path, wanted)),
        _ if path == wanted => *value = json!(format!("{STAND_IN} {}", value.as_str().unwrap_or_default())),
        _ => {}
    }
}

/// All the secrets in a row, so that wherever a text is cut, the cut is likely to be in one.
fn planted_text(variant: usize) -> String {
    let mut texts: Vec<String> = planted().into_iter().map(|(text, _)| text).collect();
    let count = texts.len();
    texts.rotate_left(variant % count);
    let text = texts.join(" ");
    let inside_quotes = |text: &str| json!(text).to_string()[1..].strip_suffix('"').unwrap().to_string();
    match variant % 3 {
        0 => inside_quotes(&text),
        1 => inside_quotes(&inside_quotes(&text)),
        _ => text.chars().map(|character| format!("\\u{:04x}", u32::from(character))).collect(),
    }
}

fn prepared(session: &Session, secrets: Secrets) -> (Session, usize) {
    let mut snapshot = session.snapshot.clone();
    let count = run_without_pauses(async |pace| secrets.apply(&mut snapshot, pace).await);
    (Session { snapshot, index: session.index.clone() }, count)
}

/// The HTML report holds the snapshot, and nothing else of the log.
fn all_that_is_sent(session: &Session, base: &Session) -> String {
    let run = session.run();
    let mut texts = Vec::new();
    for export in [Export::Chrome, Export::Snapshot, Export::Svg { turn: None, scale: None, language: English }] {
        texts.extend([export.write(run).unwrap(), export.file_name(run)]);
    }
    run_without_pauses(async |pace| {
        texts.push(RunSummary::of(run, &Default::default(), |_| 0, English, pace).await.markdown());
        let prices = Default::default();
        let diagnosis = Diagnosis::of(run, None, &prices, pace).await;
        for finding in FindingLine::all_of(run, &diagnosis, English) {
            texts.push(excerpt::of_finding_again(run, None, &finding, &prices, English, pace).await.unwrap());
        }
    });
    texts.push(comparison::json(&compared(base, session, &Default::default())).unwrap());
    texts.extend(session.ids().map(|id| excerpt::of_row(run, id, English)));
    texts.join("\n").to_lowercase()
}

#[test]
fn no_secret_in_any_field_of_any_format_is_sent() {
    let mut variant = 0;
    for name in LOGS {
        let log = std::fs::read_to_string(in_repository("fuzz/seeds").join(name)).unwrap();
        let base = Session::of(&log);
        let records: Vec<Value> = serde_json::Deserializer::from_str(&log).into_iter().map(Result::unwrap).collect();
        let mut paths = BTreeSet::new();
        records.iter().for_each(|record| field_paths(record, "", &mut paths));
        let mut fields_shown = 0;
        for path in &paths {
            let mut records = records.clone();
            records.iter_mut().for_each(|record| plant(record, "", path));
            let with_stand_ins: String = records.iter().map(|record| format!("{record}\n")).collect();
            for _ in 0..3 {
                variant += 1;
                let log = with_stand_ins.replace(STAND_IN, &planted_text(variant));
                // A log whose kinds of record are all replaced is refused.
                let Ok(snapshot) = read_snapshot(log.as_bytes()) else { continue };
                let session = Session { index: Index::of(&snapshot), snapshot };
                let (masked, count) = prepared(&session, Secrets::Masked);
                fields_shown += usize::from(count >= 20);
                let sent = all_that_is_sent(&masked, &base);
                let leak =
                    sent.find(MARKER).map(|at| String::from_utf8_lossy(&sent.as_bytes()[at.saturating_sub(80)..at]));
                assert_eq!(leak, None, "{name} {path}");
            }
        }
        assert!(fields_shown >= 9, "{name}: the secrets reached the run in {fields_shown} tries");
    }
}

#[test]
fn kept_secrets_are_sent() {
    let log = std::fs::read_to_string(in_repository("fuzz/seeds/claude/run.jsonl")).unwrap();
    let session = Session::of(log.replace(r#""content":""#, &format!(r#""content":"{} "#, planted_text(0))));
    let (kept, count) = prepared(&session, Secrets::Kept);
    assert!(count == 0 && all_that_is_sent(&kept, &session).contains(MARKER));
    assert_eq!(prepared(&session, Secrets::Masked).1, planted().len());
}

#[test]
fn a_masked_snapshot_opens_to_the_same_rows_times_and_totals() {
    let without_words = |session: &Session| {
        let report = typed_report_of(session.run());
        let rows = report
            .rows
            .into_iter()
            .map(|row| (row.index, row.kind, row.call.map(|call| (call.duration_ms, call.is_error))));
        let summary = report.summary;
        (rows.collect::<Vec<_>>(), report.requests, summary.time, summary.family, summary.tools, summary.repeated.len())
    };
    for name in LOGS {
        let log = std::fs::read_to_string(in_repository("fuzz/seeds").join(name)).unwrap();
        let mut records: Vec<Value> =
            serde_json::Deserializer::from_str(&log).into_iter().map(Result::unwrap).collect();
        let mut paths = BTreeSet::new();
        records.iter().for_each(|record| field_paths(record, "", &mut paths));
        let payload_names = ["text", "content", "command", "output", "result", "parts"];
        for path in paths.iter().filter(|path| payload_names.iter().any(|name| path.ends_with(name))) {
            records.iter_mut().for_each(|record| plant(record, "", path));
        }
        let log: String = records.iter().map(|record| format!("{record}\n")).collect();
        let session = Session::of(log.replace(STAND_IN, &planted_text(0)));
        let [masked, kept] = [Secrets::Masked, Secrets::Kept].map(|secrets| {
            let (prepared, _) = prepared(&session, secrets);
            Session::of(Export::Snapshot.write(prepared.run()).unwrap())
        });
        assert_eq!(masked.snapshot.warnings.total, kept.snapshot.warnings.total, "{name}");
        assert_eq!(without_words(&masked), without_words(&kept), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_runs_have_only_two_false_masks() {
    let logs = files(&shared("real"));
    let sessions: Vec<Session> = logs.into_iter().filter_map(|file| open(vec![file]).ok()).collect();
    assert!(sessions.len() > 20);
    let false_masks: usize = sessions.iter().map(|session| prepared(session, Secrets::Masked).1).sum();
    // A test's made-up refresh token, and a word that confirms `--destroy-token`.
    assert_eq!(false_masks, 2);
}
