//! One description of a route, from which both the router and the OpenAPI document are made.

use std::sync::Arc;

use axum::http::{Method, StatusCode};
use futures_util::future::BoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::{Call, Parameter, Reply};
use crate::access::Audience;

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

#[derive(Clone)]
pub(crate) struct Route {
    pub(crate) method: Method,
    pub(crate) path: &'static str,
    pub(crate) audience: Audience,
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
    pub(crate) fn new<F>(method: Method, path: &'static str, audience: Audience, handler: fn(Call) -> F) -> Self
    where
        F: Future<Output = Reply> + Send + 'static,
    {
        Self {
            method,
            path,
            audience,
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
