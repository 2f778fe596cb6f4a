//! What the page and the studio share. The conversation lives here, so that buttons work before any model has loaded.

pub mod app;
pub mod browser;
pub mod chat;
mod crash_guard;
mod delivery;
mod extra;
mod follower;
mod handover;
mod host;
mod kiosk;
mod languages;
mod later_code;
pub mod library;
mod panel_history;
pub mod readers;
mod settings;
pub mod site;
mod storage;
mod thrift;
pub mod understanding;
pub mod view;
mod visit;
mod words;
pub mod worker;
