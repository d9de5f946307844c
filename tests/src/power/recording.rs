//! What a process did to the files of a folder, as `recorder.c` wrote it down.

use std::{collections::BTreeMap, fs, os::unix::fs::MetadataExt, path::Path};

use serde_json::Value;

pub(super) type Inode = u64;
pub(super) type Listing = BTreeMap<String, Inode>;

#[derive(Debug)]
pub(super) enum Step {
    /// The folder has these names now.
    List(Listing),
    Change(Inode, Change),
    Sync(Inode),
    SyncFolder,
    Print(Vec<u8>),
}

#[derive(Debug)]
pub(super) enum Change {
    Write { offset: usize, bytes: Vec<u8> },
    Truncate { length: usize },
}

/// The files of a folder.
#[derive(Debug, Default)]
pub(super) struct Folder {
    pub(super) listing: Listing,
    pub(super) contents: BTreeMap<Inode, Vec<u8>>,
}

impl Folder {
    pub(super) fn read(path: &Path) -> Self {
        let mut folder = Self::default();
        for file in fs::read_dir(path).unwrap().map(Result::unwrap) {
            let inode = file.metadata().unwrap().ino();
            folder.listing.insert(file.file_name().into_string().unwrap(), inode);
            folder.contents.insert(inode, fs::read(file.path()).unwrap());
        }
        folder
    }

    pub(super) fn write(&self, path: &Path) {
        for (name, inode) in &self.listing {
            fs::write(path.join(name), &self.contents[inode]).unwrap();
        }
    }
}

pub(super) fn parse(mut recording: &[u8]) -> Vec<Step> {
    let (mut steps, mut last_listing) = (Vec::new(), None);
    while let Some((header, rest)) = recording.split_first_chunk::<32>() {
        let [kind, inode, offset, length] = [0, 1, 2, 3].map(|field| u64::from_ne_bytes(header.as_chunks().0[field]));
        let (data, rest) = rest.split_at(length as usize);
        recording = rest;
        steps.push(match kind {
            0 if last_listing.replace(data) == Some(data) => continue,
            0 => Step::List(parse_listing(data)),
            1 => Step::Change(inode, Change::Write { offset: offset as usize, bytes: data.to_vec() }),
            2 => Step::Change(inode, Change::Truncate { length: offset as usize }),
            3 => Step::Sync(inode),
            4 => Step::SyncFolder,
            5 => Step::Print(data.to_vec()),
            _ => panic!("the recording has a step of kind {kind}"),
        });
    }
    steps
}

fn parse_listing(text: &[u8]) -> Listing {
    let lines = str::from_utf8(text).unwrap().lines().map(|line| line.split_once(' ').unwrap());
    lines.map(|(inode, name)| (name.to_owned(), inode.parse().unwrap())).collect()
}

/// The answers that a child had printed in whole by the end of `steps`.
pub(super) fn answers(steps: &[Step]) -> Vec<Value> {
    let mut output = Vec::new();
    for step in steps {
        if let Step::Print(bytes) = step {
            output.extend(bytes);
        }
    }
    output.split(|&byte| byte == b'\n').map_while(|line| serde_json::from_slice(line).ok()).collect()
}
