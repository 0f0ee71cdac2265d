//! What becomes of the files around a command's output.

use crate::{Folder, LAMP};
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown, symlink};

#[test]
fn no_command_writes_over_a_file_that_it_read() {
    let files = [
        ("main.sc", "import \"lib.sc\"; machine M { include F; }"),
        ("lib.sc", "import \"deep.xml\";"),
        ("deep.xml", "fragment F { final A; }"),
    ];
    let folder = Folder::new(&files);
    let path = |name| folder.0.path().join(name);
    symlink("lib.sc", path("soft.xml")).unwrap();
    fs::hard_link(path("main.sc"), path("hard.xml")).unwrap();
    for command in ["gen", "render --format dot", "convert"] {
        for output in ["main.sc", "./lib.sc", "deep.xml", "soft.xml", "hard.xml"] {
            let line = format!("{command} main.sc -o {output}");
            assert_eq!(folder.run(&line).status, 2, "{line}");
        }
    }
    for line in ["gen main.sc", "gen main.sc -o /dev/stdout"] {
        let import = File::options().append(true).open(path("lib.sc")).unwrap();
        let output = folder.command(line).stdout(import).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
    }
    assert_eq!(
        files.map(|(name, _)| folder.read(name)),
        files.map(|(_, text)| text)
    );
}

#[test]
fn a_stream_that_is_redirected_to_a_file_is_added_to() {
    let folder = Folder::new(&[("lamp.sc", LAMP)]);
    let code = folder.run("gen lamp.sc").out;
    for stream in ["/dev/stdout", "/dev/fd/1", "/dev/stderr"] {
        let path = folder.0.path().join("log");
        fs::write(&path, "before\n").unwrap();
        let log = || File::options().append(true).open(&path).unwrap();
        let mut command = folder.command(&format!("gen lamp.sc -o {stream}"));
        assert!(
            command
                .stdout(log())
                .stderr(log())
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(folder.read("log"), format!("before\n{code}"));
    }
}

#[test]
fn a_dangling_link_stays_and_its_target_is_made() {
    let folder = Folder::new(&[("lamp.sc", LAMP)]);
    let path = |name| folder.0.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    symlink("sub/next.rs", path("out.rs")).unwrap();
    symlink("../real.rs", path("sub/next.rs")).unwrap();
    assert_eq!(folder.run("gen lamp.sc -o out.rs").status, 0);
    assert_eq!(folder.read("real.rs"), folder.run("gen lamp.sc").out);
    symlink("loop.rs", path("loop.rs")).unwrap();
    assert_eq!(folder.run("gen lamp.sc -o loop.rs").status, 2);
    assert!(
        ["out.rs", "sub/next.rs", "loop.rs"]
            .map(path)
            .iter()
            .all(|link| link.is_symlink())
    );
}

#[test]
fn fmt_keeps_hard_links_and_owners() {
    for untidy in [LAMP.replace("    ", ""), LAMP.replace(' ', "   ")] {
        let folder = Folder::new(&[("linked.sc", &untidy), ("owned.sc", &untidy)]);
        let path = |name| folder.0.path().join(name);
        fs::hard_link(path("linked.sc"), path("twin.sc")).unwrap();
        if chown(path("owned.sc"), Some(1234), Some(5678)).is_err() {
            eprintln!("only root can give a file away, so it keeps this user as its owner");
        }
        let owner = || {
            path("owned.sc")
                .metadata()
                .map(|metadata| (metadata.uid(), metadata.gid()))
                .unwrap()
        };
        let before = owner();
        assert_eq!(folder.run("fmt linked.sc owned.sc").status, 0);
        assert_eq!(
            ["twin.sc", "owned.sc"].map(|name| folder.read(name)),
            [LAMP; 2]
        );
        assert_eq!(owner(), before);
        assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 3);
    }
}
