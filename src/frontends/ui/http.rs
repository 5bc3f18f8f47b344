//! The routes. Each lies under the secret, so the page's relative links carry it.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use tokio_stream::wrappers::WatchStream;
use tokio_stream::{StreamExt, StreamMap};

use super::action::Action;
use super::app::App;
use super::assets;
use super::guard::{self, Guard};

const LARGEST_BODY: usize = 64 << 10;

pub fn serve(listener: std::net::TcpListener, guard: Guard, app: Arc<App>) -> std::io::Result<()> {
    let root = format!("/{}/", guard.secret);
    let redirect = Redirect::temporary(&root);
    let router = Router::new()
        .route(root.trim_end_matches('/'), get(async || redirect))
        .route(&root, get(async || asset(Path("index.html".into())).await))
        .route(&format!("{root}events"), get(events))
        .route(&format!("{root}action"), post(act))
        .route(&format!("{root}download/{{name}}"), get(download))
        .route(&format!("{root}{{*name}}"), get(asset))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(axum::middleware::from_fn_with_state(Arc::new(guard), guard::admit))
        .with_state(app);
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Without this, a small event waits up to 40 ms for the one before it to be acknowledged.
        let listener =
            tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, router).await
    })
}

async fn asset(Path(name): Path<String>) -> Response {
    match assets::named(&name) {
        Some((media_type, text)) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Each topic as it is now, and again whenever it changes. A slow reader misses all but the newest.
async fn events(State(app): State<Arc<App>>) -> impl IntoResponse {
    let topics: StreamMap<_, _> =
        app.topics().into_iter().map(|(name, topic)| (name, WatchStream::new(topic.subscribe()))).collect();
    let events = topics.map(|(name, json)| Ok::<_, Infallible>(Event::default().event(name).data(json)));
    Sse::new(events).keep_alive(KeepAlive::default())
}

async fn act(State(app): State<Arc<App>>, Json(action): Json<Action>) -> Response {
    match tokio::task::spawn_blocking(move || action.perform(&app)).await {
        Ok(Ok(answer)) => Json(answer).into_response(),
        Ok(Err(refusal)) => (StatusCode::CONFLICT, refusal.to_string()).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

async fn download(State(app): State<Arc<App>>, Path(name): Path<String>) -> Response {
    let (part, ending) = name.split_once('.').unwrap_or_default();
    let files = match part {
        "curve" => app.curve.shown().map(|curves| curves.downloads()),
        "playthrough" => app.playthrough.shown().map(|playthrough| playthrough.downloads.clone()),
        _ => None,
    };
    let (media_type, text) = match (files, ending) {
        (Some(files), "svg") => ("image/svg+xml", files.svg),
        (Some(files), "csv") => ("text/csv; charset=utf-8", files.csv),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let attachment = format!("attachment; filename={name}");
    ([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &attachment)], text).into_response()
}
