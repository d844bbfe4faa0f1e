//! Headless Chromium, driven by its DevTools protocol over a pipe. Any message on the console, any exception, any
//! dialog and any request but for the page itself fails the test.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::toolchain::source;

/// The protocol's pipes are descriptors 3 and 4.
const START: &str = r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    // It cannot be set up by root or in most containers, and only our own pages are opened.
    "--no-sandbox",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    page: String,
    is_loaded: bool,
    _profile: TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", START, "sh"])
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            answers,
            session: Value::Null,
            calls: 0,
            page: String::new(),
            is_loaded: false,
            _profile: profile,
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = attached["sessionId"].clone();
        for domain in ["Runtime", "Log", "Network", "Page"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser.emulate(1400, "light");
        browser.load(page);
        browser
    }

    pub fn load(&mut self, page: &Path) {
        (self.page, self.is_loaded) = (format!("file://{}", page.display()), false);
        self.call("Page.navigate", json!({ "url": self.page }));
        while !self.is_loaded {
            self.receive();
        }
        self.settle();
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert_eq!(
            bytes.pop(),
            Some(0),
            "Chromium is missing or has ended: install `chromium`, or set CHROMIUM"
        );
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        match message["method"].as_str().unwrap_or_default() {
            "Page.loadEventFired" => self.is_loaded = true,
            "Network.requestWillBeSent" => assert_eq!(message["params"]["request"]["url"], self.page),
            "Runtime.exceptionThrown"
            | "Runtime.consoleAPICalled"
            | "Log.entryAdded"
            | "Page.javascriptDialogOpening" => {
                panic!("the page complains: {message}")
            }
            _ => {}
        }
        message
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        // If it has ended, the answer says so.
        _ = self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes());
        loop {
            let mut answer = self.receive();
            if answer["id"] == self.calls {
                assert!(answer["error"].is_null(), "{method}: {answer}");
                return answer["result"].take();
            }
        }
    }

    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    /// Waits for the events and the frames that the last action causes.
    fn settle(&mut self) {
        let step = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";
        self.evaluate(&format!("(async () => {{ {step}; {step}; }})()"));
    }

    pub fn emulate(&mut self, width: u32, scheme: &str) {
        let metrics = json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.call("Emulation.setEmulatedMedia", features);
        self.settle();
    }

    /// `script` is a function of each element that matches.
    #[track_caller]
    pub fn map(&mut self, selector: &str, script: &str) -> Vec<Value> {
        let all =
            self.evaluate(&format!("[...document.querySelectorAll({})].map({script})", json!(selector)));
        all.as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        self.map(selector, "it => it.textContent")
            .iter()
            .map(|text| text.as_str().unwrap().to_owned())
            .collect()
    }

    /// Of all that match, a line each.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("\n")
    }

    /// With the mouse, near the top left corner of the first element that matches and whose text starts so.
    #[track_caller]
    pub fn click(&mut self, selector: &str, start: &str) {
        let point = self.evaluate(&format!(
            "{{ const target = [...document.querySelectorAll({})].find((it) => it.textContent.startsWith({}));
               target.scrollIntoView({{ block: 'nearest', inline: 'nearest' }});
               const box = target.getClientRects()[0];
               [box.left + 5, box.top + 7] }}",
            json!(selector),
            json!(start)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
        self.settle();
    }

    /// Presses keys that are named as in `KeyboardEvent.key`, and separated by spaces.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "Home" => (36, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                _ => (0, key),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
                self.call("Input.dispatchKeyEvent", event);
            }
            self.settle();
        }
    }

    /// Replaces the text of the page's search field.
    pub fn search(&mut self, text: &str) {
        self.evaluate("document.activeElement.blur()");
        self.press("/");
        self.call("Input.insertText", json!({ "text": text }));
        self.settle();
    }

    /// In light and dark, wide and narrow: all text has contrast, and the page is no wider than the window.
    #[track_caller]
    pub fn check_looks(&mut self) {
        let contrast = std::fs::read_to_string(source("command/reports/contrast.js")).unwrap();
        for (width, scheme) in [(380, "dark"), (1400, "light")] {
            self.emulate(width, scheme);
            assert_eq!(self.evaluate(&contrast), json!([]), "{scheme}");
            assert_eq!(self.evaluate("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe is closed.
        drop(self.process.stdin.take());
        _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        _ = self.process.wait();
    }
}
