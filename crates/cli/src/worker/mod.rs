//! Bazel's persistent workers. Each request runs in a new process of this binary, which starts in about a
//! millisecond. So a request has its own interned names, threads, working folder and standard output, its crash is
//! only its own, and cancelling it is a signal.

mod protocol;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::ops::ControlFlow;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};

use prost::Message;

use self::protocol::{Encoding, Request, Response};
use crate::compat::end_with_parent;

const PERSISTENT: &str = "--persistent_worker";
const JSON: &str = "--worker_protocol=json";
/// Marks the process of one request. That arrives on standard input, since it may be too long for a command line.
const ONE_REQUEST: &str = "--work_request";

/// Serves as a worker if the arguments ask for one. Otherwise returns those of the command to run.
pub fn intercept(mut arguments: Vec<OsString>) -> ControlFlow<ExitCode, Vec<OsString>> {
    // An action has this flag whether or not a worker runs it.
    let encoding = if remove(&mut arguments, JSON) { Encoding::Json } else { Encoding::Protobuf };
    let result = if remove(&mut arguments, ONE_REQUEST) {
        end_with_parent();
        Encoding::Protobuf.read(&mut io::stdin().lock()).map(|request| {
            arguments.extend(request.into_iter().flat_map(|it| it.arguments).map(OsString::from));
            ControlFlow::Continue(arguments)
        })
    } else if remove(&mut arguments, PERSISTENT) {
        serve(&arguments[1..], encoding).map(|()| ControlFlow::Break(ExitCode::SUCCESS))
    } else {
        Ok(ControlFlow::Continue(arguments))
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: cannot read a work request: {error}");
        ControlFlow::Break(ExitCode::FAILURE)
    })
}

/// What follows `--` belongs to another program.
fn remove(arguments: &mut Vec<OsString>, flag: &str) -> bool {
    let position = arguments.iter().take_while(|&it| it != "--").position(|it| it == flag);
    position.map(|position| arguments.remove(position)).is_some()
}

/// Answers each request once, until the input ends. `prefix` goes before the arguments of each.
fn serve(prefix: &[OsString], encoding: Encoding) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut running = HashMap::<i32, (Arc<Job>, JoinHandle<()>)>::new();
    while let Some(request) = encoding.read(&mut input)? {
        let request_id = request.request_id;
        running.retain(|_, (_, thread)| !thread.is_finished());
        if request.cancel {
            running.get(&request_id).inspect(|(job, _)| job.cancel());
            continue;
        }
        // Requests with one id, such as zero, run in turn.
        _ = running.remove(&request_id).map(|(_, thread)| thread.join());
        let respond = move |result: io::Result<Response>| {
            let response = result.unwrap_or_else(|error| Response {
                exit_code: 1,
                output: format!("error: cannot run the request: {error}\n"),
                ..Response::default()
            });
            let (bytes, mut output) =
                (encoding.encode(&Response { request_id, ..response }), io::stdout().lock());
            // If nobody listens any more, the input is about to end.
            _ = output.write_all(&bytes).and_then(|()| output.flush());
        };
        match Job::start(prefix, &request.sandbox_dir) {
            Ok((job, output)) => {
                let shared = job.clone();
                let thread = thread::spawn(move || respond(shared.finish(&request, output)));
                running.insert(request_id, (job, thread));
            }
            Err(error) => respond(Err(error)),
        }
    }
    running.into_values().for_each(|(_, thread)| _ = thread.join());
    Ok(())
}

/// The process of one request.
struct Job {
    child: Mutex<Child>,
    is_cancelled: AtomicBool,
}

impl Job {
    /// Also returns all that the process prints. It ends with the calling thread.
    fn start(prefix: &[OsString], folder: &str) -> io::Result<(Arc<Self>, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        // This is the running binary even after its file has been replaced.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("cortado").arg(ONE_REQUEST).args(prefix);
        if !folder.is_empty() {
            command.current_dir(folder);
        }
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        Ok((Arc::new(Self { child: Mutex::new(child), is_cancelled: AtomicBool::new(false) }), reader))
    }

    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().expect("nothing panics under this lock")
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::SeqCst);
        _ = self.child().kill();
    }

    fn finish(&self, request: &Request, mut output: PipeReader) -> io::Result<Response> {
        let (input, mut printed) = (self.child().stdin.take(), Vec::new());
        // This fails only if the process has ended, and then its status says why.
        _ = input.map(|mut input| input.write_all(&request.encode_length_delimited_to_vec()));
        output.read_to_end(&mut printed)?;
        let status = self.child().wait()?;
        let mut output = String::from_utf8_lossy(&printed).into_owned();
        if status.code().is_none() {
            output += &format!("error: cortado ended with {status}\n");
        }
        let was_cancelled = self.is_cancelled.load(Ordering::SeqCst);
        Ok(Response { exit_code: status.code().unwrap_or(1), output, was_cancelled, ..Response::default() })
    }
}
