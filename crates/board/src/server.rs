//! Carries requests between a loopback socket and the [`Service`].

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
    time::Duration,
};

use oxhttp::{
    Server,
    model::{self, Body, HeaderName, header},
};

use crate::{Request, Service};

/// Each has a thread. A browser opens six.
const MOST_CONNECTIONS: usize = 128;
/// A connection that stalls or idles for this long is closed.
const PATIENCE: Duration = Duration::from_secs(30);
/// The page runs only its own scripts, speaks only to this server, and cannot be framed.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

/// Serves on 127.0.0.1 from other threads until the process ends, and returns the port. For port 0
/// it takes a free one.
pub fn listen(service: Arc<Service>, port: u16) -> io::Result<u16> {
    // The server cannot tell which port it was given, so a free one is found first.
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port();
    Server::new(move |request| respond(&service, port, request))
        .bind((Ipv4Addr::LOCALHOST, port))
        .with_global_timeout(PATIENCE)
        .with_max_concurrent_connections(MOST_CONNECTIONS)
        .spawn()?;
    Ok(port)
}

fn respond(
    service: &Service,
    port: u16,
    request: &mut model::Request<Body>,
) -> model::Response<Body> {
    // A header that is given twice is joined, as HTTP has it, and so matches nothing.
    let value_of = |name: HeaderName| {
        let values = request.headers().get_all(name).iter();
        let values = Vec::from_iter(values.map(|value| String::from_utf8_lossy(value.as_bytes())));
        (!values.is_empty()).then(|| values.join(", "))
    };
    let (host, origin) = (value_of(header::HOST), value_of(header::ORIGIN));
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let response = service.answer(Request {
        port,
        method: method.as_str(),
        path: uri.path(),
        host: host.as_deref(),
        origin: origin.as_deref(),
        body: request.body_mut(),
    });
    model::Response::builder()
        .status(response.status)
        .header(header::CONTENT_TYPE, response.content_type)
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-store")
        .body(Body::from(response.body))
        .expect("the status and headers are our own, and valid")
}
