//! The messages of Bazel's `worker_protocol.proto`, in both encodings.

use std::io::{self, BufRead, ErrorKind, Read};

use prost::Message;
use serde_json::{Value, json};

/// `inputs` and `verbosity` are skipped: nothing is cached, and there is no more to say.
#[derive(Message)]
pub struct Request {
    #[prost(string, repeated, tag = "1")]
    pub arguments: Vec<String>,
    /// Zero for a request that runs alone.
    #[prost(int32, tag = "3")]
    pub request_id: i32,
    #[prost(bool, tag = "4")]
    pub cancel: bool,
    /// Where the request's relative paths start.
    #[prost(string, tag = "6")]
    pub sandbox_dir: String,
}

#[derive(Message)]
pub struct Response {
    #[prost(int32, tag = "1")]
    pub exit_code: i32,
    #[prost(string, tag = "2")]
    pub output: String,
    #[prost(int32, tag = "3")]
    pub request_id: i32,
    #[prost(bool, tag = "4")]
    pub was_cancelled: bool,
}

/// The stream cannot tell which it is: `{` is also the length 123.
#[derive(Clone, Copy)]
pub enum Encoding {
    Protobuf,
    Json,
}

impl Encoding {
    /// Returns `None` if the input ends between two requests. It never waits for more than one.
    pub fn read(self, input: &mut impl BufRead) -> io::Result<Option<Request>> {
        match self {
            Self::Protobuf if input.fill_buf()?.is_empty() => Ok(None),
            Self::Protobuf => read_delimited(input).map(Some),
            Self::Json => {
                let value = serde_json::Deserializer::from_reader(input).into_iter().next().transpose()?;
                let malformed = || io::Error::other("it does not have the fields of a WorkRequest");
                value.map(|value| from_json(&value).ok_or_else(malformed)).transpose()
            }
        }
    }

    pub fn encode(self, response: &Response) -> Vec<u8> {
        let Response { exit_code, output, request_id, was_cancelled } = response;
        match self {
            Self::Protobuf => response.encode_length_delimited_to_vec(),
            Self::Json => {
                let value = json!({
                    "exitCode": exit_code,
                    "output": output,
                    "requestId": request_id,
                    "wasCancelled": was_cancelled,
                });
                format!("{value}\n").into()
            }
        }
    }
}

fn read_delimited(input: &mut impl BufRead) -> io::Result<Request> {
    const LONGEST_VARINT: u64 = 10;
    let mut prefix = Vec::new();
    for byte in input.by_ref().take(LONGEST_VARINT).bytes() {
        prefix.push(byte?);
        if prefix.last().is_some_and(u8::is_ascii) {
            break;
        }
    }
    let (length, mut bytes) = (prost::decode_length_delimiter(&prefix[..])?, Vec::new());
    if input.take(length as u64).read_to_end(&mut bytes)? < length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    Ok(Request::decode(&bytes[..])?)
}

/// As in protobuf's JSON mapping, a field has two spellings, and is its default if absent or null.
fn from_json(value: &Value) -> Option<Request> {
    let mut request = Request::default();
    for (name, value) in value.as_object()?.iter().filter(|(_, value)| !value.is_null()) {
        match name.as_str() {
            "arguments" => request.arguments = serde_json::from_value(value.clone()).ok()?,
            "requestId" | "request_id" => request.request_id = value.as_i64()?.try_into().ok()?,
            "cancel" => request.cancel = value.as_bool()?,
            "sandboxDir" | "sandbox_dir" => request.sandbox_dir = value.as_str()?.to_owned(),
            _ => {}
        }
    }
    Some(request)
}
