//! Bazel's worker protocol. Protobuf is written and read by hand here, so that the product's library is not its judge.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{KEEP_APP, eventually};
use crate::dex::app;
use crate::fixtures::Scratch;
use crate::toolchain::cortado;

struct Worker {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Worker {
    fn start(scratch: &Scratch, arguments: &str) -> Self {
        let mut command = cortado();
        command.current_dir(scratch.path("")).args(arguments.split(' ')).arg("--persistent_worker");
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.process.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    fn receive_json(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn ask_json(&mut self, arguments: &str) -> Value {
        self.send(json!({ "arguments": Vec::from_iter(arguments.split(' ')) }).to_string());
        self.receive_json()
    }

    /// Returns the exit code and the output.
    fn ask_protobuf(&mut self, arguments: &str) -> (usize, String) {
        let field = |tag: u8, bytes: &[u8]| [vec![tag << 3 | 2], delimited(bytes)].concat();
        let mut request: Vec<u8> = arguments.split(' ').flat_map(|it| field(1, it.as_bytes())).collect();
        request.extend(field(2, &[field(1, b"in.jar"), field(2, &[0xff; 32])].concat()));
        self.send(delimited(&request));
        let response = read_delimited(&mut self.output);
        let (mut rest, mut answer) = (&response[..], (0, String::new()));
        while !rest.is_empty() {
            match read_varint(&mut rest) {
                0x08 => answer.0 = read_varint(&mut rest),
                0x12 => answer.1 = String::from_utf8(read_delimited(&mut rest)).unwrap(),
                tag => panic!("a response has the tag {tag}"),
            }
        }
        answer
    }

    /// Ends the input. Returns the status and the standard error, and expects no further output.
    fn finish(mut self) -> (Option<i32>, String) {
        let (outcome, mut rest) = (self.process.wait_with_output().unwrap(), String::new());
        self.output.read_to_string(&mut rest).unwrap();
        assert_eq!(rest, "");
        (outcome.status.code(), String::from_utf8(outcome.stderr).unwrap())
    }
}

fn delimited(bytes: &[u8]) -> Vec<u8> {
    let (mut length, mut prefix) = (bytes.len(), Vec::new());
    while length >= 0x80 {
        prefix.push(length as u8 | 0x80);
        length >>= 7;
    }
    [&prefix, &[length as u8][..], bytes].concat()
}

fn read_varint(input: &mut impl Read) -> usize {
    let mut byte = [0];
    input.read_exact(&mut byte).unwrap();
    usize::from(byte[0] & 0x7f) | if byte[0] < 0x80 { 0 } else { read_varint(input) << 7 }
}

fn read_delimited(input: &mut impl Read) -> Vec<u8> {
    let mut bytes = vec![0; read_varint(input)];
    input.read_exact(&mut bytes).unwrap();
    bytes
}

#[test]
fn requests_share_nothing_and_errors_end_nothing() {
    let scratch = app();
    scratch.write("bad.jar", b"PK\x03\x04");
    let mut worker = Worker::start(&scratch, "d8");
    let builds = ["--min-api 35 --release in.jar", "--thread-count 1 in.jar", "--intermediate greeter.jar"];
    for (arguments, failing) in builds.into_iter().zip(["bad.jar", "--persistent_worker", "absent.jar"]) {
        let (status, output) = worker.ask_protobuf(&format!("{failing} --output out.zip"));
        assert!(status == 1 && output.contains(failing), "{output}");
        assert_eq!(worker.ask_protobuf(&format!("{arguments} --output out.zip")), (0, String::new()));
        scratch.cortado(&format!("d8 {arguments} --output direct.zip"));
        assert!(scratch.read("out.zip") == scratch.read("direct.zip"), "{arguments}");
    }
    // This is more than a command line can hold.
    let (status, output) = worker.ask_protobuf(&format!("-J{} --version", "x".repeat(300_000)));
    assert!(status == 0 && output.starts_with("D8 "), "{output}");
    assert_eq!(worker.finish(), (Some(0), String::new()));
}

#[test]
fn any_command_runs_in_the_folder_of_its_request() {
    let scratch = Scratch::new();
    scratch.write("box/in.jar", &app().read("in.jar"));
    scratch.write("box/keep.pro", KEEP_APP.as_bytes());
    let mut worker = Worker::start(&scratch, "--worker_protocol=json");
    let arguments = ["shrink", "in.jar", "--rules", "keep.pro", "-o", "out.jar"];
    for (folder, status, printed) in [("absent", 1, "cannot run the request"), ("box", 0, " classes, ")] {
        worker
            .send(format!("{:#}", json!({ "arguments": arguments, "sandboxDir": folder, "novelty": [{}] })));
        let response = worker.receive_json();
        assert!(
            response["exitCode"] == status && response["output"].to_string().contains(printed),
            "{response}"
        );
    }
    assert!(scratch.path("box/out.jar").exists());
    assert_eq!(worker.ask_json("unknown")["exitCode"], 2);
    assert_eq!(worker.finish(), (Some(0), String::new()));
}

#[test]
fn requests_overtake_each_other_and_can_be_cancelled() {
    let scratch = Scratch::new();
    scratch.make_pipe("app.map");
    let mut worker = Worker::start(&scratch, "retrace --worker_protocol=json");
    worker.send(r#"{"arguments": ["app.map"], "requestId": 7}"#);
    let _mapping = scratch.meet_reader("app.map");
    eventually("both were answered", move || {
        worker.send(r#"{"arguments": ["--version"], "request_id": 8}"#);
        assert_eq!(worker.receive_json()["requestId"], 8);
        worker.send(r#"{"cancel": true, "requestId": 8} {"cancel": true, "requestId": 7}"#);
        let response = worker.receive_json();
        assert!(response["requestId"] == 7 && response["wasCancelled"] == true, "{response}");
        assert_eq!(worker.finish().0, Some(0));
    });
}

#[test]
fn a_killed_worker_leaves_no_process() {
    let scratch = Scratch::new();
    scratch.make_pipe("app.map");
    let mut worker = Worker::start(&scratch, "retrace --worker_protocol=json");
    worker.send(r#"{"arguments": ["app.map"]}"#);
    let mut mapping = scratch.meet_reader("app.map");
    worker.process.kill().unwrap();
    worker.process.wait().unwrap();
    eventually("the pipe had no reader", move || while mapping.write_all(b"\n").is_ok() {});
}

#[test]
fn a_worker_does_not_grow() {
    let scratch = Scratch::new();
    let mut worker = Worker::start(&scratch, "--worker_protocol=json");
    let process = format!("/proc/{}", worker.process.id());
    let mut kilobytes_after = |ids: std::ops::Range<i32>| -> usize {
        for id in ids {
            worker.send(
                json!({ "arguments": ["--version", "x".repeat(100_000)], "requestId": id }).to_string(),
            );
            assert_eq!(worker.receive_json()["exitCode"], 0);
        }
        let status = fs::read_to_string(format!("{process}/status")).unwrap();
        status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    // Keeping the requests would take 15 MB.
    let (before, after) = (kilobytes_after(1..50), kilobytes_after(50..200));
    assert!(after < before + 5_000, "{before} kB became {after} kB");
    assert!(fs::read_dir(format!("{process}/fd")).unwrap().count() < 20);
    assert_eq!(worker.finish().0, Some(0));
}

#[test]
fn a_broken_stream_is_an_error() {
    const JSON: &str = "d8 --worker_protocol=json";
    let streams: [(_, &[u8]); 6] = [
        ("d8", b"\x05\x0a"),
        ("d8", b"\xff\xff\xff\xff\xff\xff\xff\x7f"),
        ("d8", b"\x02\x0a\x7f"),
        (JSON, b"{\"arguments\": ["),
        (JSON, b"{\"arguments\": 1}"),
        (JSON, b"[]"),
    ];
    for (arguments, stream) in streams {
        let scratch = Scratch::new();
        let mut worker = Worker::start(&scratch, arguments);
        worker.send(stream);
        let (status, error) = worker.finish();
        assert!(status == Some(1) && error.starts_with("error: cannot read a work request"), "{error}");
    }
}
