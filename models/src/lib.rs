//! The models behind the `faultfinder` crate, which chooses what of them is public.

#[cfg(feature = "store")]
mod download;
#[cfg(feature = "store")]
pub mod files;
#[cfg(feature = "store")]
pub mod local;
pub mod networks;
#[cfg(feature = "store")]
pub mod store;
#[cfg(feature = "train")]
pub mod train;
