//! Runs a program with the simulator's socket in its environment, and serves it until it ends.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak, mpsc};
use std::{panic, thread};

use super::{Reply, Request, SOCKET_VARIABLE};

/// One opening of the device. A program and its children may hold several at once.
#[derive(Debug)]
pub struct Connection {
    /// Counts from 0, in the order of opening.
    pub number: usize,
    pub hangup: Hangup,
    stream: Arc<UnixStream>,
}

/// Tells whoever works on a long request that its client has gone.
#[derive(Clone, Debug, Default)]
pub struct Hangup(Arc<AtomicBool>);

impl Hangup {
    pub fn has_happened(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Spawns `command`, and calls `attend` on a thread of its own for each connection that it or its
/// children make. Connections that outlast the command are cut.
pub fn serve_each(
    command: &mut Command,
    attend: impl Fn(Connection) + Sync,
) -> io::Result<ExitStatus> {
    let folder = tempfile::tempdir()?;
    let socket = folder.path().join("card");
    let listener = UnixListener::bind(&socket)?;
    // A simulation has a card of its own, also inside a task that was given none.
    command.env_remove("OLYMPUS_DEVICE").env_remove("HQ_RESOURCE_VARIANT");
    let mut child = command.env(SOCKET_VARIABLE, &socket).spawn()?;
    let (ended, attend) = (&AtomicBool::new(false), &attend);
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut open: Vec<Weak<UnixStream>> = Vec::new();
            let streams = listener.incoming().map_while(Result::ok).map(Arc::new);
            for (number, stream) in
                streams.take_while(|_| !ended.load(Ordering::SeqCst)).enumerate()
            {
                open.retain(|stream| stream.strong_count() > 0);
                open.push(Arc::downgrade(&stream));
                scope.spawn(move || {
                    attend(Connection { number, hangup: Hangup::default(), stream })
                });
            }
            open.iter().filter_map(Weak::upgrade).for_each(|stream| cut(&stream));
        });
        let status = child.wait();
        ended.store(true, Ordering::SeqCst);
        // Only one more connection wakes the accepting thread, so that it can end.
        let _ = UnixStream::connect(&socket);
        status
    })
}

/// Like [`serve_each`], but `answer` gets the requests of all connections, on the calling thread.
pub fn serve(
    command: &mut Command,
    mut answer: impl FnMut(Request) -> Reply,
) -> io::Result<ExitStatus> {
    let (requests, inbox) = mpsc::channel();
    thread::scope(|scope| {
        let server = scope.spawn(move || {
            serve_each(command, |connection| {
                connection.answer_all(|request| {
                    let (replies, reply) = mpsc::channel();
                    let reply =
                        requests.send((request, replies)).ok().and_then(|()| reply.recv().ok());
                    reply.unwrap_or_else(|| Reply::Failed("the simulator has stopped".into()))
                });
            })
        });
        for (request, replies) in inbox {
            // A client that has gone needs no reply.
            let _ = replies.send(answer(request));
        }
        server.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

impl Connection {
    /// Answers requests until the client goes, and then answers [`Request::Close`].
    pub fn answer_all(self, mut answer: impl FnMut(Request) -> Reply) {
        let (requests, inbox) = mpsc::channel();
        let (stream, hangup) = (Arc::clone(&self.stream), self.hangup.clone());
        // Reading ahead is what notices a client that dies in the middle of a wait.
        thread::spawn(move || {
            loop {
                match Request::read(&mut &*stream) {
                    Err(error) if error.kind() != io::ErrorKind::InvalidData => break,
                    request => drop(requests.send(request)),
                }
            }
            hangup.0.store(true, Ordering::Relaxed);
        });
        for request in inbox {
            let reply = request.map_or_else(|error| Reply::Failed(error.to_string()), &mut answer);
            if reply.write(&mut &*self.stream).is_err() {
                break;
            }
        }
        answer(Request::Close);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        cut(&self.stream);
    }
}

fn cut(stream: &UnixStream) {
    // This fails only if the other end has closed it already.
    let _ = stream.shutdown(Shutdown::Both);
}
