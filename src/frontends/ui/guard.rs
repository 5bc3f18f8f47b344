//! Who may ask. The page runs Lua and writes files, so no other site and no other user may reach it.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::{Error, Result};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    // The address holds the secret.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    port: u16,
    /// The first part of every path.
    pub secret: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::Request(format!("no secret can be made: {error}")))?;
        Ok(Self { port, secret: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    fn objection(&self, headers: &HeaderMap, path: &str) -> Option<&'static str> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        // Another name that leads here belongs to a site that has pointed its DNS at this machine.
        if !matches!(name, "127.0.0.1" | "localhost") || port.parse() != Ok(self.port) {
            return Some("This page answers only to 127.0.0.1 and localhost.");
        }
        if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
            return Some("This page takes no request from another site.");
        }
        let given = path.split('/').nth(1).unwrap_or_default();
        // Every byte is compared, so the time taken doesn't tell how many were right.
        let difference = given.bytes().zip(self.secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        (difference != 0 || given.len() != self.secret.len())
            .then_some("Open the whole address that towerhost printed. It changes at each start.")
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.objection(request.headers(), request.uri().path()) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
