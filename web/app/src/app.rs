//! The page's component: fetches the site's settings and charts, then hosts a visit.

use std::rc::Rc;

use faultfinder_wire::Settings;
use yew::prelude::*;

use crate::{
    browser,
    host::{Event, Fault, Host},
    settings,
    site::{self, Site},
    view,
    visit::{self, Visit},
};

pub struct App {
    pub(crate) settings: Rc<Settings>,
    pub(crate) stage: Stage,
    host: Option<Rc<Host>>,
}

pub(crate) enum Stage {
    Loading,
    Broken(String),
    Open(Box<Visit>),
}

pub struct Msg(Happening);

enum Happening {
    Fetched(Result<Settings, String>, Result<Site, String>),
    Visit(visit::Msg),
}

impl Component for App {
    type Message = Msg;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        context.link().send_future(async {
            let (settings, site) = futures::future::join(settings::fetch(), Site::fetch()).await;
            Msg(Happening::Fetched(settings, site))
        });
        let host = Host::find(to_visit(context).reform(visit::Msg::Command)).map(Rc::new);
        Self { settings: Rc::default(), stage: Stage::Loading, host }
    }

    fn update(&mut self, context: &Context<Self>, Msg(happening): Msg) -> bool {
        match (happening, &mut self.stage) {
            (Happening::Fetched(settings, site), _) => {
                let site = settings.and_then(|settings| {
                    settings::apply(&settings);
                    self.settings = Rc::new(settings);
                    site
                });
                let open = |site| Visit::open(site, self.settings.clone(), self.host.clone(), to_visit(context));
                self.stage = site.map_or_else(Stage::Broken, |site| Stage::Open(Box::new(open(site))));
                if let Some(host) = &self.host {
                    host.tell(if matches!(self.stage, Stage::Open(_)) {
                        Event::Ready
                    } else {
                        Event::Error(Fault::LoadFailed)
                    });
                }
            }
            (Happening::Visit(message), Stage::Open(visit)) => visit.update(message),
            (Happening::Visit(_), _) => {}
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        view::page(self)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        match &mut self.stage {
            Stage::Loading => site::show_state("loading", ""),
            Stage::Broken(_) => {
                site::show_state("error", "");
                browser::set_root_data("busy", None);
            }
            Stage::Open(visit) => visit.rendered(),
        }
    }
}

fn to_visit(context: &Context<App>) -> Callback<visit::Msg> {
    context.link().callback(|message| Msg(Happening::Visit(message)))
}
