//! The page, on which users troubleshoot.

// This allocator's code is smaller than the standard one's, and no button works until the page has arrived.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    yew::Renderer::<faultfinder_app::app::App>::new().render();
}
