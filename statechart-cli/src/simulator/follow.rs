//! Reads a trace on a thread of its own, as it grows, and afresh if it is truncated or replaced.

use crate::io::traces::{CHUNK, is_stdin};
use crate::trace::{Reader, Recording, Skipped};
use same_file::Handle;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(30);
/// How many of the last bytes read must still be there, for the file to be the same.
const WITNESS_BYTES: usize = 512;

#[derive(Default)]
pub struct Followed {
    pub recording: Recording,
    pub skipped: Skipped,
    /// The generation in which a page last paused, which is kept however often the trace begins again.
    pub paused_in: Option<u32>,
    /// Why nothing can be read for now.
    pub trouble: Option<String>,
}

#[derive(Clone, Default)]
pub struct Follower(Arc<Mutex<Followed>>);

impl Follower {
    pub fn spawn(path: &Path) -> Self {
        let follower = Self::default();
        let (own, path) = (follower.clone(), path.to_owned());
        std::thread::spawn(move || own.follow(&path));
        follower
    }

    pub fn lock(&self) -> MutexGuard<'_, Followed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn follow(&self, path: &Path) {
        let report = |result: io::Result<()>| {
            self.lock().trouble = result.err().map(|cause| match cause.kind() {
                ErrorKind::NotFound => {
                    format!("Waiting for `{}`, which does not exist.", path.display())
                }
                _ => format!("Cannot read `{}`: {cause}", path.display()),
            });
        };
        if is_stdin(path) {
            return report(self.read_stream(io::stdin()));
        }
        loop {
            report(File::open(path).and_then(|file| {
                report(Ok(()));
                if file.metadata()?.is_file() {
                    self.read_file(file, path)
                } else {
                    self.read_stream(file)
                }
            }));
            std::thread::sleep(PAUSE);
        }
    }

    /// No bytes mean that there are none for now.
    fn take(&self, reader: &mut Reader, bytes: &[u8]) {
        let mut followed = self.lock();
        match bytes {
            [] => reader.rest(&mut |line| followed.recording.add(line)),
            _ => reader.feed(bytes, &mut |line| followed.recording.add(line)),
        }
        followed.skipped = reader.skipped;
    }

    /// A pipe or a serial port.
    fn read_stream(&self, mut stream: impl Read) -> io::Result<()> {
        let (mut reader, mut chunk) = (Reader::default(), vec![0; CHUNK]);
        loop {
            let length = stream.read(&mut chunk)?;
            self.take(&mut reader, &chunk[..length]);
            if length == 0 {
                return Ok(());
            }
        }
    }

    /// Returns once `path` holds something else. While it holds nothing, what was read stays.
    fn read_file(&self, mut file: File, path: &Path) -> io::Result<()> {
        let mut followed = self.lock();
        let kept = followed.paused_in;
        followed.recording.begin_again(kept);
        drop(followed);
        let identity = Handle::from_file(file.try_clone()?)?;
        let (mut reader, mut chunk) = (Reader::default(), Vec::with_capacity(CHUNK));
        let (mut position, mut witness) = (0, Vec::new());
        loop {
            file.seek(SeekFrom::Start(position - witness.len() as u64))?;
            chunk.clear();
            (&file).take(CHUNK as u64).read_to_end(&mut chunk)?;
            let Some(new) = chunk.strip_prefix(&witness[..]) else {
                return Ok(());
            };
            self.take(&mut reader, new);
            position += new.len() as u64;
            if new.is_empty() {
                if Handle::from_path(path).is_ok_and(|handle| handle != identity) {
                    return Ok(());
                }
                std::thread::sleep(PAUSE);
            }
            witness = chunk[chunk.len().saturating_sub(WITNESS_BYTES)..].to_vec();
        }
    }
}
