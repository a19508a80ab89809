//! The host: the plugins in force for one project, and the means to run them.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use tenter_policy::Event;
use tokio::sync::watch;

use crate::loading::Loader;
use crate::sandbox::Machine;
use crate::subject::Subject;
use crate::support::lock;
use crate::{Announced, Error, Notice, Options, Roster};

/// The plugins in force for one project. Cheap to clone, and safe to use from many tasks at once.
///
/// Calls need a tokio runtime with timers and I/O.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

struct Shared {
    options: Arc<Options>,
    as_seen: Arc<Options>,
    machine: Arc<Machine>,
    loader: Mutex<Loader>,
    roster: watch::Sender<Arc<Roster>>,
    /// Made when first needed, which in a hook's process is never.
    announced: OnceLock<Mutex<Announced>>,
}

impl Host {
    /// Finds and checks the plugins. This blocks while any that is new is compiled.
    ///
    /// A bad plugin or configuration is no error here: it is a [`Fault`](crate::Fault) that denies calls.
    pub fn open(options: Options) -> Result<Host, Error> {
        let machine = Arc::new(Machine::new(options.lifetime)?);
        Host::open_on(machine, options)
    }

    /// A host with other options, which shares this one's engine and instance slots.
    pub fn reopen(&self, options: Options) -> Result<Host, Error> {
        Host::open_on(self.0.machine.clone(), options)
    }

    /// A host like this one, for another project.
    pub fn for_project(&self, project: &Path) -> Result<Host, Error> {
        self.reopen(Options {
            project: project.to_owned(),
            ..Options::clone(&self.0.options)
        })
    }

    /// How it was set up.
    pub fn options(&self) -> &Arc<Options> {
        &self.0.options
    }

    /// The project's root.
    pub fn project(&self) -> &Path {
        &self.0.options.project
    }

    /// What is in force now.
    pub fn roster(&self) -> Arc<Roster> {
        self.0.roster.borrow().clone()
    }

    /// Sees each roster that a reload puts in force.
    pub fn subscribe(&self) -> watch::Receiver<Arc<Roster>> {
        self.0.roster.subscribe()
    }

    /// Puts in force whatever has changed on disk by now. It costs a few `stat` calls if nothing has.
    pub async fn refresh(&self) {
        if self
            .0
            .loader
            .try_lock()
            .is_ok_and(|loader| loader.is_current())
        {
            return;
        }
        let host = self.clone();
        if let Err(error) = tokio::task::spawn_blocking(move || host.reload()).await
            && let Ok(panic) = error.try_into_panic()
        {
            std::panic::resume_unwind(panic);
        }
    }

    /// What the user has not yet been told: plugins that arrived, changed or left since the host
    /// was opened, and every problem. Each is returned once.
    pub fn take_notices(&self) -> Vec<Notice> {
        lock(self.announced()).catch_up(&self.roster())
    }

    /// Spares a short-lived process the thread that interrupts plugins, if it has one to lend.
    /// That thread must call the result every [`TICK`](crate::TICK), or a plugin's loop never ends.
    pub fn tick_from(&self, thread: std::thread::Thread) -> impl Fn() + Send + Sync + use<> {
        self.0.machine.ticker.delegate_to(thread)
    }

    /// As [`refresh`](Self::refresh), but blocks.
    pub(crate) fn reload(&self) {
        let mut loader = lock(&self.0.loader);
        if !loader.is_current() {
            // What the user knows is the roster that is about to go.
            self.announced();
            self.0.roster.send_replace(Arc::new(loader.load()));
        }
    }

    pub(crate) fn subject(&self, event: Event) -> Arc<Subject> {
        Arc::new(Subject::new(event, self.0.as_seen.clone()))
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.0.machine
    }

    fn announced(&self) -> &Mutex<Announced> {
        let at_first = || Mutex::new(Announced::knowing_plugins_of(&self.roster()));
        self.0.announced.get_or_init(at_first)
    }

    fn open_on(machine: Arc<Machine>, options: Options) -> Result<Host, Error> {
        options.folders.secure(&options.project)?;
        for path in &options.plugins {
            // A mistyped folder would leave the user believing in guards that are not there.
            path.metadata()
                .map_err(Error::io("read the plugins in", path))?;
        }
        let options = Arc::new(options);
        let mut loader = Loader::new(options.clone());
        let roster = Arc::new(loader.load());
        Ok(Host(Arc::new(Shared {
            as_seen: options.as_seen(),
            options,
            machine,
            loader: Mutex::new(loader),
            roster: watch::Sender::new(roster),
            announced: OnceLock::new(),
        })))
    }
}
