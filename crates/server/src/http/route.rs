//! One description of a route, from which both the router and the OpenAPI document are made.

use std::sync::Arc;

use axum::http::{Method, StatusCode};
use futures_util::future::BoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::{Call, Reply};
use crate::access::Access;

type Describe = fn(&mut SchemaGenerator) -> Schema;

/// What a body holds.
#[derive(Clone, Copy)]
pub(crate) enum Content {
    Json(Describe),
    /// Its media type.
    Text(&'static str),
}

impl Content {
    pub(crate) fn json<T: JsonSchema>() -> Self {
        Self::Json(SchemaGenerator::subschema_for::<T>)
    }
}

/// A parameter in the query string, or a header.
#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    /// A final `*` stands for any ending.
    pub(crate) name: &'static str,
    pub(crate) json_type: &'static str,
    pub(crate) about: &'static str,
}

impl Parameter {
    pub(crate) const fn text(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "string", about }
    }

    pub(crate) const fn integer(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "integer", about }
    }

    pub(crate) const fn flag(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "boolean", about }
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.strip_suffix('*').map_or(self.name == name, |start| name.starts_with(start))
    }
}

#[derive(Clone)]
pub(crate) struct Route {
    pub(crate) method: Method,
    pub(crate) path: &'static str,
    pub(crate) access: Access,
    /// What generated clients call it.
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) query: Vec<Parameter>,
    pub(crate) headers: Vec<Parameter>,
    pub(crate) request: Option<Content>,
    pub(crate) status: StatusCode,
    pub(crate) response: Content,
    pub(super) handler: Arc<dyn Fn(Call) -> BoxFuture<'static, Reply> + Send + Sync>,
}

impl Route {
    pub(crate) fn new<F>(method: Method, path: &'static str, access: Access, handler: fn(Call) -> F) -> Self
    where
        F: Future<Output = Reply> + Send + 'static,
    {
        Self {
            method,
            path,
            access,
            name: "",
            summary: "",
            query: Vec::new(),
            headers: Vec::new(),
            request: None,
            status: StatusCode::OK,
            response: Content::json::<serde_json::Map<String, serde_json::Value>>(),
            handler: Arc::new(move |call| Box::pin(handler(call))),
        }
    }

    pub(crate) fn named(self, name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, ..self }
    }

    pub(crate) fn query(mut self, parameters: impl IntoIterator<Item = Parameter>) -> Self {
        self.query.extend(parameters);
        self
    }

    pub(crate) fn header(mut self, header: Parameter) -> Self {
        self.headers.push(header);
        self
    }

    pub(crate) fn takes(self, request: Content) -> Self {
        Self { request: Some(request), ..self }
    }

    pub(crate) fn gives(self, response: Content) -> Self {
        Self { response, ..self }
    }

    pub(crate) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}
