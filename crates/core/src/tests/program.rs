//! Which lines of a program made its sub-calls.

use super::support::{Session, in_repository, shared};
use crate::derive::program::{LARGEST_PROGRAM, MOST_SITES, SubCallLines, source};
use fastrand::Rng;
use serde_json::{Value, json};
use std::path::PathBuf;

/// For each sub-call of a program, the lines that may have made it.
type Lines = Vec<Vec<u32>>;

/// For each program that can be matched, its sub-calls' lines.
fn matched(log: impl AsRef<[u8]>) -> Vec<Lines> {
    let session = Session::of(log);
    let of_program = |id| {
        let sites = SubCallLines::of(session.run(), id)?;
        let calls = session.snapshot.children(Some(id)).filter(|id| session.snapshot[*id].call().is_some());
        Some(calls.map(|call| sites.lines(call).to_vec()).collect())
    };
    session.ids().filter_map(of_program).collect()
}

fn logs_in(folder: PathBuf) -> Vec<PathBuf> {
    let mut pending = vec![folder];
    let mut logs = Vec::new();
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if path.extension().is_some_and(|ending| ending == "jsonl") => logs.push(path),
            Err(_) => {}
        }
    }
    logs
}

fn recorded(agent: &str) -> Vec<u8> {
    let folder = in_repository("tests/agents/recordings").join(agent).join("program");
    std::fs::read(&logs_in(folder)[0]).unwrap()
}

fn dsh_log(arguments: Value, sub_call_event: &str, calls: &[(&str, Value)]) -> String {
    let call = json!({"turn": 1, "step": 1, "callId": "p", "name": "run_code", "arguments": arguments.to_string()});
    let mut log = format!("{}\n", json!({"type": "session", "version": 0, "id": "s", "createdAt": 1000}));
    let mut events = vec![("tool/call", call)];
    for (number, (name, arguments)) in calls.iter().enumerate() {
        let data =
            json!({"parentCallId": "p", "subCallId": format!("p{number}"), "name": name, "arguments": arguments});
        events.push((sub_call_event, data));
    }
    for (number, (kind, data)) in events.into_iter().enumerate() {
        log += &format!("{}\n", json!({"type": kind, "seq": number, "time": 1000 + number, "data": data}));
    }
    log
}

fn in_dsh(code: &str, calls: &[(&str, Value)]) -> Option<Lines> {
    matched(dsh_log(json!({"code": code}), "tool/code-dispatch-start", calls)).pop()
}

fn in_codex(code: &str, items: &[Value]) -> Lines {
    let record =
        |kind, payload| format!("{}\n", json!({"timestamp": "1970-01-01T00:00:01Z", "type": kind, "payload": payload}));
    let mut log = record("session_meta", json!({"id": "s", "cli_version": "0.177.3"}));
    log += &record("response_item", json!({"type": "custom_tool_call", "call_id": "p", "name": "exec", "input": code}));
    for (number, item) in items.iter().enumerate() {
        let at = 2000 + number;
        log += &record(
            "event_msg",
            json!({"type": "item_completed", "item": item, "started_at_ms": at, "completed_at_ms": at}),
        );
    }
    matched(log).pop().unwrap()
}

/// Asserts the lines of one call of `a`.
#[track_caller]
fn assert_lines(code: &str, arguments: Value, lines: &[u32]) {
    assert_eq!(in_dsh(code, &[("a", arguments)]).unwrap(), [lines], "{code}");
}

#[test]
fn each_recorded_sub_call_has_its_one_line() {
    assert_eq!(matched(recorded("dsh")), [[[4], [4], [8], [9], [10], [12]]]);
    assert_eq!(matched(recorded("codex")), [vec![[4], [4], [10], [9], [8]], vec![[1]]]);
    assert_eq!(matched(recorded("opencode2")), [vec![[2], [2], [5], [6]], vec![[1]]]);
}

#[test]
#[ignore = "needs ../shared"]
fn each_sub_call_in_the_corpus_has_one_line() {
    let logs = ["corpus/dsh", "corpus/codex"].into_iter().flat_map(|folder| logs_in(shared(folder)));
    let found: Vec<_> = logs.flat_map(|log| matched(std::fs::read(log).unwrap())).flatten().collect();
    assert!(found.len() >= 8 && found.iter().all(|lines| lines.len() == 1), "{found:?}");
}

#[test]
fn only_a_program_has_a_source() {
    let sources = |log: &[u8]| {
        let session = Session::of(log);
        session.ids().filter_map(|id| source(session.run(), id)).map(|code| code.start(11)).collect::<Vec<_>>()
    };
    assert_eq!(sources(&recorded("dsh")), ["// Lint one"]);
    assert_eq!(sources(&recorded("codex")), ["// Lint one", "const build"]);
    let log = dsh_log(json!({"description": "x"}), "tool/code-dispatch-start", &[("a", json!({"code": "x"}))]);
    assert!(sources(log.as_bytes()).is_empty());
}

#[test]
fn comments_strings_and_regular_expressions_hold_no_sites() {
    for decoy in [
        "// tools.a() '",
        "/* tools.a() ` */",
        r#"x = "\" tools.a()" + '\\' + 'tools.a()'"#,
        r"x = `tools.a() \${tools.a()} ${`tools.a()`} ${{ y: '}' }.y} tools.a()`",
        r"x = /[/'(]tools.a()\/`/g",
        "if (x) /'tools.a()/.test(y)",
        "if (x) {} /'tools.a()/.test(y)",
        "return /'tools.a()/",
        "mytools.a(); tools.ab(); x.a(); x = { tools: y.tools }; Object.keys(tools); typeof tools.a",
    ] {
        assert_lines(&format!("{decoy}\ntools.a()"), json!({}), &[2]);
    }
    for value in ["x", "f(x)", "x[0]", "x++", "x!", "1.", "x.return", "`x`", "x.if(y)"] {
        assert_lines(&format!("y = {value} / tools.a() / 2"), json!({}), &[1]);
    }
    assert_lines("x = `\n${await tools.a()}\n`", json!({}), &[2]);
    assert_lines("x = 'a\\\r\nb'\r\nawait tools\r\n  ?.a?.(\r\n{})", json!({}), &[4]);
}

#[test]
fn a_site_is_ruled_out_only_by_what_its_literals_fix() {
    let logged = json!({"s": "git add é😀\n", "n": 1000, "b": true, "o": {"l": ["x", 2]}});
    let fitting = [
        r"{ s: 'git\x20add \u00e9\u{1F600}\n' }",
        r#"{ "s": "git add é\ud83d\ude00\12" }"#,
        "{ s: `git ${x} é${y}\r\n`, n: 1_000, b: true }",
        "{ s: 'git ' + x.y(z) + '\\n', n: 1e3 }",
        "{ s: 'no' + x ? y : z, n: 5 * x, b: false || x }",
        "{ s: 'no' + x in y }",
        "{ s: 'no'.replace(x, y), n: 0x3e8 }",
        "{ s: tag`no`, n: 01750 }",
        "{ s: 'no', ...x }",
        "{ s: 'no', [x]: y }",
        "{ s: 'no', s }",
        "{ s: 'no', get s() { return x } }",
        "{ s: 'no' } && x",
        "{ o: { l: [...x, 'no'] }, absent: undefined }",
        "{ o: { l: [f<A, B>(), 2] } }",
        "...x",
        "x, { s: 'no' }",
    ];
    let ruled_out = [
        "{ s: 'git add' }",
        "{ s: `git ${x} add é😀\\n` }",
        "{ s: `${x}add${y}git${z}` }",
        "{ s: 'hg ' + x }",
        "{ ...x, n: 100 }",
        "{ n: '1000' }",
        "{ s, b: false, }",
        "{ o: { l: ['x', 3] } }",
        "{ absent: 'x' }",
    ];
    for written in fitting {
        assert_lines(&format!("tools.a({written})"), logged.clone(), &[1]);
    }
    for written in ruled_out {
        assert_lines(&format!("tools.a({written})"), logged.clone(), &[]);
    }
    assert_lines("tools.a({ n: 1 })\ntools.a({ n: 2 }), tools.a({ n: 3 })", Value::Null, &[1, 2]);
}

#[test]
fn a_tool_is_followed_under_other_names() {
    let cases: &[(&str, &[u32])] = &[
        ("tools['b']()\ntools[\"a\"]()", &[2]),
        ("tools[x]({ n: 2 })\ntools[x]({ n: 1 })\ntools.a(y)", &[2, 3]),
        ("const t = tools\nt.b()\nt.a()", &[3]),
        ("const { a, b: c } = tools;\nc()\na({ n: 2 })\na({ n: 1 })", &[4]),
        ("const t = tools, x = 1\nconst f = t.a\nf()", &[3]),
        ("globalThis.tools.a()", &[1]),
        ("log(1)\nlist.map(tools.a)\nlist.map(tools.b.x)", &[2]),
        ("function retry(f) {\n  return f()\n}\nretry(tools.a)", &[2, 4]),
        ("function use(t) {\n  t.b()\n  t.a()\n}\nuse(tools)", &[3, 5]),
        ("let f = tools.b\nf = tools.a\nf()", &[2, 3]),
        ("const { b, ...rest } = tools\nrest.a()", &[1, 2]),
        ("const all = { run: tools.a }\nall.run()\nall['run']()", &[1, 2, 3]),
        ("log(1)\neval(x)", &[2]),
    ];
    for (code, lines) in cases {
        assert_lines(code, json!({"n": 1}), lines);
    }
}

#[test]
fn order_tells_like_sites_apart_only_in_straight_code() {
    let twice = [("a", json!({})), ("a", json!({}))];
    // `@` stands for the first of the two sites.
    let lines =
        |first: &str| in_dsh(&format!("{}\nawait tools.a()", first.replace('@', "await tools.a()")), &twice).unwrap();
    for once in [
        "@",
        "if (x) { @ } else { y() }",
        "try { log({ x: @ }) } catch (e) {}",
        "x = `${@}`",
        "for (x of y) z(x); @",
        "f = x => g(x); @",
    ] {
        assert_eq!(lines(once), [[1], [2]], "{once}");
    }
    for unsure in [
        "tools.a()",
        "for (x of y) { @ }",
        "for await (x of y) @",
        "for (x of y) if (z) w(); else @",
        "while (@) {}",
        "do @; while (x);",
        "do { @ } while (x);",
        "async function f(): Promise<void> { if (x) { @ } }",
        "f = async () => [1 as const, @]",
        "x.map(async y => { @ })",
        "x = { async catch(e) { @ } }",
        "const [x = @] = y",
    ] {
        assert_eq!(lines(unsure), [[1, 2], [1, 2]], "{unsure}");
    }
    assert_eq!(in_dsh("await tools.a(\nawait tools.a())", &twice).unwrap(), [[2], [1]]);
    let code = "if (x) await tools.a()\nawait tools.b()\nawait tools.a()";
    assert_eq!(in_dsh(code, &twice[..1]).unwrap(), [[1, 3]]);
    assert_eq!(in_dsh(code, &[("b", json!({})), ("a", json!({}))]).unwrap(), [[2], [3]]);
    // More calls than sites, and a log that has no starts.
    assert_eq!(in_dsh(code, &[&twice[..], &twice].concat()).unwrap(), [[1, 3]; 4]);
    assert_eq!(matched(dsh_log(json!({"code": code}), "tool/code-dispatch", &twice)), [[[1, 3]; 2]]);
}

#[test]
fn codex_calls_are_matched_though_logged_in_other_words() {
    let code = r#"tools.exec_command({ cmd: "ls", yield_time_ms: 5 })
        tools.exec_command({ cmd: `cat ${file}` })
        tools.apply_patch("*** Begin Patch\n*** Add File: src/a.rs\n+x\n*** End Patch")
        tools.apply_patch("*** Begin Patch\n*** Add File: src/b.rs\n+x\n*** End Patch")
        tools.exec_command({ cmd: "cd src && apply_patch <<E\n" + patch })
        tools.mcp__lab__take_nap({ ms: 1 })
        tools.mcp__lab__take_nap({ ms: 2 })
        tools.view_image({ path: "a.png" })
        tools.wait_agent({ targets })"#;
    let items = [
        json!({"type": "CommandExecution", "id": "1", "command": ["/bin/zsh", "-lc", "cat x"]}),
        json!({"type": "CommandExecution", "id": "2", "command": ["pwsh", "-NoProfile", "-Command", "ls"]}),
        json!({"type": "FileChange", "id": "3", "changes": {"/project/src/b.rs": {"type": "add"}}}),
        json!({"type": "McpToolCall", "id": "4", "server": "lab", "tool": "take-nap", "arguments": {"ms": 2}}),
        json!({"type": "ImageView", "id": "5", "path": "/project/a.png"}),
        json!({"type": "CollabAgentToolCall", "id": "6", "tool": "wait"}),
    ];
    assert_eq!(in_codex(code, &items), [&[2][..], &[1, 2, 5], &[4, 5], &[7], &[8], &[9]]);
}

/// Writes a program at random, a statement at a time, with the calls that running it makes.
struct Writer {
    random: Rng,
    lines: Vec<String>,
}

#[derive(Clone)]
struct MadeCall {
    tool: &'static str,
    arguments: Value,
    true_line: u32,
}

/// A function that the program has declared, and may call later.
struct HelperFunction {
    /// Ends its name.
    number: usize,
    calls: Vec<MadeCall>,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn line(&mut self, text: &str) {
        self.lines.extend(text.split('\n').map(String::from));
    }

    /// In the templates, `T` stands for the tool and `W` for the word.
    fn call(&mut self, before: &str, after: &str) -> Vec<MadeCall> {
        let tool = self.pick(&["a", "b"]);
        let word = self.pick(&["x", "y", "z"]);
        let callee = match self.random.usize(..40) {
            0 => "tools[names.T]",
            1 => "tools['T']",
            2 => "same.T",
            3 => "T",
            4 => "tools\n.T",
            _ => "tools.T",
        };
        let arguments = self.pick(&[
            "{ s: 'go W' }",
            "{ s: 'go W' }",
            "{\ns: \"go\\u0020W\",\n}",
            "{ s: `go ${words.W}` }",
            "{ s: words.go + ' W' }",
            "{ s: 'no', ...given.W }",
            "given.W",
        ]);
        let line = self.lines.len() + 1 + callee.matches('\n').count();
        self.line(&format!("{before}{}({}){after}", callee.replace('T', tool), arguments.replace('W', word)));
        vec![MadeCall { tool, arguments: json!({"s": format!("go {word}")}), true_line: line as u32 }]
    }

    fn repeated(&mut self, made: Vec<MadeCall>, most: usize) -> Vec<MadeCall> {
        vec![made; self.random.usize(..=most)].concat()
    }

    fn block(&mut self, depth: usize) -> Vec<MadeCall> {
        let mut made = Vec::new();
        let mut helpers = Vec::<HelperFunction>::new();
        for _ in 0..self.random.usize(1..6) {
            let end = self.pick(&["", ";", " // tools.a({ s: 'go x' })"]);
            let kinds_of_statement = if depth == 0 { 9 } else { 13 };
            match self.random.usize(..kinds_of_statement) {
                0 => self.line("log(/['`]tools.a()/, n / 2, `tools.b(${'}'})`) /* tools.a()\n*/"),
                1 => {
                    let head = self.pick(&["for (const i of list) await ", "while (more())\nawait "]);
                    let (head, last) = head.split_once('\n').unwrap_or(("", head));
                    self.line(head);
                    let body = self.call(last, end);
                    made.extend(self.repeated(body, 3));
                }
                2 => {
                    self.line("await Promise.all([");
                    let mut both = [self.call("", ","), self.call("", "])")].concat();
                    self.random.shuffle(&mut both);
                    made.extend(both);
                }
                3 => {
                    let body = self.call("await Promise.all(list.map(async i => await ", "))");
                    made.extend(self.repeated(body, 3));
                }
                4 | 5 if !helpers.is_empty() => {
                    let helper = &helpers[self.random.usize(..helpers.len())];
                    self.line(&format!("await helper{}()", helper.number));
                    made.extend(helper.calls.clone());
                }
                9..=12 => {
                    let number = self.lines.len();
                    let (open, close, most_runs) = self.pick(&[
                        ("if (maybe()) {", "}", 1),
                        ("try {", "} catch (error) {}", 1),
                        ("for (const i of list) {", "}", 2),
                        ("async function helperN() {", "}", 0),
                        ("const helperN = async () => {", "}", 0),
                    ]);
                    self.line(&open.replace('N', &number.to_string()));
                    let body = self.block(depth - 1);
                    self.line(close);
                    let is_function = most_runs == 0;
                    if is_function {
                        helpers.push(HelperFunction { number, calls: body.clone() });
                    }
                    made.extend(self.repeated(body, most_runs));
                }
                _ => made.extend(self.call("await ", end)),
            }
        }
        made
    }
}

#[test]
fn the_true_line_is_always_a_candidate() {
    let mut all = 0;
    let mut single = 0;
    for seed in 0..1500 {
        let mut writer = Writer { random: Rng::with_seed(seed), lines: Vec::new() };
        writer.line("const same = tools\nconst { a, b } = same");
        let mut made = writer.block(seed as usize % 3);
        // The log may lack some calls.
        if seed % 4 == 0 {
            made.retain(|_| writer.random.bool());
        }
        let calls: Vec<_> = made.iter().map(|call| (call.tool, call.arguments.clone())).collect();
        let code = writer.lines.join("\n");
        let found = in_dsh(&code, &calls).unwrap();
        assert_eq!(found.len(), made.len());
        for (lines, call) in found.iter().zip(&made) {
            let truth = &call.true_line;
            assert!(lines.contains(truth) && lines.is_sorted(), "seed {seed}: {truth} is not in {lines:?}\n{code}");
            all += 1;
            single += usize::from(lines.len() == 1);
        }
    }
    assert!(all > 3000 && single * 4 > all, "{single} of {all}");
}

#[test]
fn garbage_gives_no_line_outside_itself() {
    let pieces: Vec<_> = r#"tools tools.a tools.a( await const x = => ( ) () [ ] { } ({s: }) ` ${ ' " '\u{' / * \ . ?. ... , : ; + ! 1 中 for if # eval"#
        .split(' ')
        .chain([" ", "\n"])
        .collect();
    let mut random = Rng::with_seed(1);
    let mut read = 0;
    for _ in 0..20_000 {
        let mut garbage =
            || (0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]).collect::<Vec<_>>().join(" ");
        let shapes = [
            garbage(),
            format!("tools.a({{ s: {} }})", garbage()),
            format!("const {{ {} }} = tools[{}]", garbage(), garbage()),
        ];
        let code = &shapes[random.usize(..shapes.len())];
        for lines in in_dsh(code, &[("a", json!({"s": "x"}))]).into_iter().flatten() {
            assert!(lines.iter().all(|line| (1..=code.lines().count()).contains(&(*line as usize))), "{code}");
            read += 1;
        }
    }
    assert!(read > 2000, "{read}");
}

#[test]
fn a_program_that_is_broken_or_over_a_limit_is_not_matched() {
    let call = [("a", json!({}))];
    let padded = |length: usize| format!("tools.a(){}", " ".repeat(length - 9));
    for code in
        ["tools.a(", "tools.a(]", "tools.a(')", &padded(LARGEST_PROGRAM + 1), &"tools.a();".repeat(MOST_SITES + 1)]
    {
        assert_eq!(in_dsh(code, &call), None);
    }
    let deep = format!("tools.a({{}}, {}{})", "[`${".repeat(30_000), "}`]".repeat(30_000));
    for code in [padded(LARGEST_PROGRAM), "tools.a();".repeat(MOST_SITES), deep] {
        assert_eq!(in_dsh(&code, &call).unwrap(), [[1]]);
    }
}

#[test]
fn a_hundred_thousand_sub_calls_are_matched() {
    let sites: String = (0..40).map(|site| format!("await tools.a({{ s: `{site} ${{i}}` }})\n")).collect();
    let calls: Vec<_> = (0..100_000).map(|call| ("a", json!({"s": format!("{} {call}", call % 40)}))).collect();
    let found = in_dsh(&format!("for (const i of list) {{\n{sites}}}"), &calls).unwrap();
    assert!(found.into_iter().eq((0..100_000).map(|call| vec![call % 40 + 2])));
}
