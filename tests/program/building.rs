//! `build`, and the files of the user's that it must leave alone.

use std::{fs, os::unix::fs::symlink, path::Path};

use tempfile::TempDir;

use crate::authoring::{assert_runs, folder_with, run};

/// In German, so that its site needs no models.
pub const LAMP: &str = "graph TD\nQ{An?} -->|Nein| A[Tauschen]\nQ -->|Ja| B[Gut]";

/// A stand-in for the page that `make dist` builds.
pub fn page() -> TempDir {
    let index = "<html lang=\"en\" data-code=\"code-0123456789ab/\"><title>Faultfinder</title>";
    folder_with(&[
        ("index.html", index),
        ("icon.svg", "ours"),
        ("embed.js", "ours"),
        ("studio.html", ""),
        ("code-0123456789ab/app.js", ""),
    ])
}

#[track_caller]
fn build(folder: &Path, arguments: &str, code: i32, part: &str) {
    let page = page();
    assert_runs(folder, &format!("build {arguments} --page {}", page.path().display()), code, part);
}

#[test]
fn build_replaces_its_own_files_only_and_publishes_only_pictures() {
    let small = "graph TD\nQ{On?} -->|no| A";
    let leak = "## Node: A\n![Keys](keys.txt)";
    let folder = folder_with(&[
        ("a.mmd", small),
        ("b.mmd", small),
        ("b.notes.md", "## Node: A\n![A plug](plug.svg)"),
        ("plug.svg", "<svg/>"),
        ("c.mmd", small),
        ("c.notes.md", leak),
    ]);
    let page = page();
    let build = |arguments: &str, code, part| {
        assert_runs(folder.path(), &format!("build {arguments} --no-gpt2 --page {}", page.path().display()), code, part)
    };
    let built = || fs::read_dir(folder.path().join("site/charts/built")).unwrap().count();

    build("a.mmd b.mmd b.notes.md -o site", 0, "charts: 2");
    // A pack of both charts, its compressed twin, and the picture.
    assert_eq!(built(), 3);
    fs::write(folder.path().join("site/CNAME"), "example.com").unwrap();
    build("a.mmd -o site", 0, "charts: 1");
    assert!(built() == 2 && folder.path().join("site/CNAME").exists());
    build("c.mmd -o site", 1, "\"keys.txt\", which is none of");
    build(&format!("a.mmd -o {}", page.path().display()), 1, "isn't Faultfinder's");
    assert_runs(folder.path(), "build a.mmd -o site --page absent", 1, "run `make dist` once");
}

#[test]
fn a_file_of_the_users_is_kept_or_stops_the_build() {
    for name in ["settings.json", "embed.js", "charts/catalogue.json"] {
        let folder = folder_with(&[("a.mmd", LAMP), (&format!("site/{name}"), "mine")]);
        build(folder.path(), "a.mmd -o site", 1, &format!("is in the way: site/{name}"));
        assert!(!folder.path().join("site/index.html").exists());
    }
    let own = [
        ("site/theme.css", "mine"),
        ("site/icon.svg", "mine"),
        ("site/models/x.bin", "mine"),
        ("site/charts/built/x.json", "mine"),
    ];
    let folder = folder_with(&[&own[..], &[("a.mmd", LAMP), ("other.css", "other")]].concat());
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    for arguments in ["a.mmd -o site", "a.mmd -o site --theme site/theme.css", "a.mmd -o site --name A&B --no-studio"] {
        build(folder.path(), arguments, 0, "Built");
        assert!(own.iter().all(|(name, text)| read(name) == *text), "{arguments}");
    }
    assert!(
        read("site/index.html").ends_with("<title>A&amp;B</title>") && !folder.path().join("site/studio.html").exists()
    );
    build(folder.path(), "a.mmd -o site --theme other.css", 1, "site/theme.css");

    build(folder.path(), "a.mmd -o second", 0, "Built");
    fs::write(folder.path().join("second/theme.css"), "edited").unwrap();
    build(folder.path(), "a.mmd -o second", 0, "Built");
    assert_eq!(read("second/theme.css"), "edited");
    fs::write(folder.path().join("second/embed.js"), "edited").unwrap();
    build(folder.path(), "a.mmd -o second", 1, "second/embed.js");

    assert_runs(folder.path(), "convert a.mmd -o settings.json", 0, "");
    build(folder.path(), "settings.json -o .", 1, "settings.json");
}

#[test]
fn a_site_without_a_record_is_replaced_as_far_as_its_service_worker_lists_it() {
    let folder = folder_with(&[("a.mmd", LAMP), ("b.mmd", LAMP), ("site/charts/built/mine.json", "")]);
    build(folder.path(), "a.mmd -o site", 0, "Built");
    fs::remove_file(folder.path().join("site/faultfinder-build.json")).unwrap();
    build(folder.path(), "b.mmd -o site --name New", 0, "Built");
    // The pack and its twin, the German messages, and the user's file.
    assert_eq!(fs::read_dir(folder.path().join("site/charts/built")).unwrap().count(), 4);
}

#[test]
fn nothing_comes_from_outside_the_charts_folder_unless_it_is_allowed() {
    let folder = folder_with(&[("guides/a.mmd", LAMP), ("guides/my plug.svg", "<svg/>"), ("private.svg", "<svg/>")]);
    symlink("../private.svg", folder.path().join("guides/link.svg")).unwrap();
    for (src, flag, code, part) in [
        ("my plug.svg", "", 0, "Built"),
        ("my%20plug.svg", "", 0, "Built"),
        ("../private.svg", "", 1, "lies outside"),
        ("link.svg", "", 1, "lies outside"),
        ("link.svg", " --allow-outside", 0, "Built"),
    ] {
        fs::write(folder.path().join("guides/a.notes.md"), format!("## Node: A\n![A plug]({src})")).unwrap();
        build(folder.path(), &format!("guides/a.mmd -o site{flag}"), code, part);
    }
}

#[test]
fn it_shows_the_errors_that_check_would() {
    let folder = folder_with(&[("a.mmd", "graph TD\nQ{An?} -->|Nein| A[Tauschen]")]);
    let (_, checked) = run(folder.path(), "check --no-models a.mmd");
    for part in [checked.lines().next().unwrap(), "Errors: 1."] {
        build(folder.path(), "a.mmd -o site", 0, part);
    }
}
