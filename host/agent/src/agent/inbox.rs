//! What waits for an agent: prompts, and the reports of its background subagents.

use std::collections::VecDeque;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::Prompt;

#[derive(Default)]
pub(crate) struct Inbox(watch::Sender<Mail>);

#[derive(Default)]
struct Mail {
    prompts: VecDeque<Prompt>,
    reports: Vec<String>,
    /// Background subagents that have yet to report.
    awaited: usize,
    closed: bool,
    in_turn: bool,
    /// Ends the running turn, or the one that the waiting prompts will start.
    interrupt: CancellationToken,
}

impl Mail {
    fn has_work(&self) -> bool {
        !self.prompts.is_empty() || !self.reports.is_empty()
    }
}

impl Inbox {
    pub fn post_prompt(&self, prompt: Prompt) {
        self.0.send_modify(|mail| mail.prompts.push_back(prompt));
    }

    pub fn expect_report(&self) {
        self.0.send_modify(|mail| mail.awaited += 1);
    }

    pub fn post_report(&self, report: String) {
        self.0.send_modify(|mail| {
            mail.awaited -= 1;
            mail.reports.push(report);
        });
    }

    pub fn take_reports(&self) -> Vec<String> {
        let mut reports = Vec::new();
        self.0
            .send_modify(|mail| reports = std::mem::take(&mut mail.reports));
        reports
    }

    /// No more prompts will come.
    pub fn close(&self) {
        self.0.send_modify(|mail| mail.closed = true);
    }

    pub fn interrupt(&self) {
        let mail = self.0.borrow();
        if mail.in_turn || mail.has_work() {
            mail.interrupt.cancel();
        }
    }

    pub fn is_idle(&self) -> bool {
        let mail = self.0.borrow();
        !mail.has_work() && mail.awaited == 0
    }

    /// Whether a prompt is waiting, or may still come.
    pub fn expects_prompts(&self) -> bool {
        let mail = self.0.borrow();
        !mail.closed || !mail.prompts.is_empty()
    }

    /// Waits for a reason to run a turn. Returns false once none can come.
    pub async fn wait_for_work(&self) -> bool {
        let mut receiver = self.0.subscribe();
        let mail = receiver
            .wait_for(|mail| mail.has_work() || mail.closed && mail.awaited == 0)
            .await;
        mail.is_ok_and(|mail| mail.has_work())
    }

    pub async fn wait_for_all_reports(&self) {
        let _ = self.0.subscribe().wait_for(|mail| mail.awaited == 0).await;
    }

    /// Takes the prompts that run together, and the token that interrupts them. A command runs alone.
    pub fn begin_turn(&self) -> (Vec<Prompt>, CancellationToken) {
        let mut prompts = Vec::new();
        self.0.send_modify(|mail| {
            let first_command = mail
                .prompts
                .iter()
                .position(|prompt| prompt.command().is_some());
            prompts.extend(
                mail.prompts
                    .drain(..first_command.map_or(mail.prompts.len(), |index| index.max(1))),
            );
            mail.in_turn = true;
        });
        (prompts, self.0.borrow().interrupt.clone())
    }

    pub fn end_turn(&self) {
        self.0.send_modify(|mail| {
            mail.in_turn = false;
            mail.interrupt = CancellationToken::new();
        });
    }
}
