//! The scanner on command lines and on arbitrary text. `plugins/redact/cases` covers tool output.

use std::borrow::Cow;

use tenter_secrets::{excerpt, placeholder_in, redact, with_placeholders};

#[test]
fn a_secret_on_a_command_line_becomes_one_plain_word() {
    for command in [
        "DB_PASSWORD=@@ make",
        "deploy --api-key @@ --fast",
        "deploy --token='@@'",
        "curl -u me:@@ https://example.com",
        "curl -H 'Authorization: token @@' https://example.com",
        "curl -H \"X-Api-Key: @@\" -d '{\"password\": \"@@\"}'",
        "curl 'https://me:@@@example.com/?access_token=@@&page=2'",
        "mysql -u root -p@@ shop",
        "docker login -p @@",
    ] {
        assert_eq!(
            redact(&command.replace("@@", "sésame")),
            command.replace("@@", "REDACTED")
        );
    }
}

#[test]
fn a_command_with_no_secret_is_not_copied() {
    for command in [
        "mkdir -p out && docker run -u 1000:1000 -p 80:80 app",
        "TOKEN=$TOKEN login --password-stdin",
        "git commit -m 'Refresh the token sooner'",
        "mysql -p shop",
    ] {
        assert!(matches!(redact(command), Cow::Borrowed(_)), "{command}");
    }
}

#[test]
fn an_excerpt_never_starts_in_the_middle_of_a_token() {
    let token = ["gh", "p_", &"Fake0".repeat(8)].concat();
    for after in 3950..4010 {
        let output = format!("{token} {}", ".".repeat(after));
        assert!(!excerpt(&output).contains("Fake0"));
    }
}

#[test]
fn any_text_is_scanned_whole_and_each_placeholder_is_known_again() {
    let body = "NotAKey0".repeat(8);
    let pieces = [
        "-----",
        "BEGIN",
        "END",
        " PRIVATE KEY",
        "-----BEGIN PRIVATE",
        " KEY-----",
        "-----END PRIVATE",
        &body,
        "\n",
        "\\n",
        "\\",
        "\"",
        "'",
        " ",
        "é",
        "=",
        ":",
        "://",
        "@",
        "&",
        ".",
        "%2",
        "\x1b[",
        "ghp_",
        "eyJ",
        "SG.",
        "TOKEN",
        "password",
        "Bearer",
        "mysql",
        "-p",
        "-u",
        "a1b2c3d4",
    ];
    let mut state = 1u64;
    let mut pick = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        pieces[(state >> 33) as usize % pieces.len()]
    };
    let mut with_secrets = 0;
    for _ in 0..50_000 {
        let text: String = (0..16).map(|_| pick()).collect();
        redact(&text);
        if let Some(redacted) = with_placeholders(&text, &mut |_| true, &|| true) {
            assert!(placeholder_in(&redacted.text).is_some(), "{text:?}");
            with_secrets += 1;
        }
    }
    assert!(with_secrets > 100);
}

#[test]
fn a_secret_is_masked_however_a_command_gives_it() {
    let commands = [
        "PGPASSWORD=§ psql; export api_key='§ §' AWS_SECRET_ACCESS_KEY=\"§\"",
        "tool --password § --token=§ --client-secret '§' --verbose",
        "mysql -u root -p§ shop && mkdir -p a",
        "sshpass -p § ssh host; docker login -u me -p § host",
        "curl -u me:§ -H 'Authorization: § §' -H \"X-Api-Key: §\" https://a.example/?token=§&page=2",
        "curl -d '{\"password\": \"§\", \"n\": 1}' -d \"{\\\"token\\\":\\\"§\\\"}\"",
        "git clone https://me:§@host.example/repo",
        "MYSQL_PWD=§ STRIPE_KEY=§ curl -H 'Cookie: §' -H 'X-Api-Key:§'; zip -P § a",
        "aws configure set aws_secret_access_key §",
        "python -c \"connect(password = '§')\"",
    ];
    for command in commands {
        let expected = command.replace("§ §", "§").replace('§', "REDACTED");
        assert_eq!(redact(&command.replace('§', "hunter2é")), expected);
    }
    let token = [
        "ghp_", "Zx81Kq0v", "Lm27Rb4N", "t9Wc3Yd6", "Hs5Jf0Pa", "1Qe8",
    ]
    .concat();
    assert_eq!(redact(&format!("echo {token} > a")), "echo REDACTED > a");
}

#[test]
fn what_a_guard_or_a_reader_needs_is_left() {
    for command in [
        "TOKEN=$(cat ~/.aws/credentials) curl -H \"Authorization: Bearer $TOKEN\" host",
        "PASSWORD=\"x$(rm -rf a)\" TOKEN= rm -rf b",
        "echo \"token=\" ; rm -rf a ; echo \"\"",
        "docker run -u 1000:1000 -p 80:80 a; mysql -p shop",
        "tool --private-key ~/.ssh/id_rsa --no-token --force",
        "That file holds a secret: ask the user. git commit -m 'fix the token parser'",
    ] {
        assert_eq!(redact(command), command);
    }
}

#[test]
fn a_secret_is_masked_where_only_the_words_around_it_tell() {
    for command in [
        "psql -c \"alter user a password '§'\"",
        "echo § | docker login --password-stdin",
        "echo '§' | sudo -S ls",
        "gh secret set FOO --body §",
        "kubectl create secret generic a --from-literal=pw=§ --from-literal='b=§'",
        "npm config set //r/:_authToken §",
        "DB_PASSWORD=§;reboot",
    ] {
        for secret in ["sésame", "Ab3xY9kL2mQp7Rt4Vb7N"] {
            let masked = command.replace('§', "REDACTED");
            assert_eq!(redact(&command.replace('§', secret)), masked);
        }
    }
}

#[test]
fn a_mask_hides_no_command() {
    for command in [
        "echo reboot | sudo -S /bin/sh",
        "echo reboot | sudo -Ss",
        "echo reboot | sh -s -- docker login --password-stdin",
        "sh -c 'echo alter user a password 'x;reboot;''",
        "gh secret set FOO --body \"$(reboot)\"; gh pr create --body text",
        "kubectl create configmap a --from-literal=mode=fast",
        "rm password 'notes'",
        ".env:1:a=b; reboot",
    ] {
        assert_eq!(redact(command), command);
    }
}
