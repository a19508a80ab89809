use super::*;

fn fetch(url: &str) -> Value {
    call(
        "WebFetch",
        json!({ "url": url, "prompt": "what does it say?" }),
    )
}

#[test]
fn a_page_is_fetched_only_from_an_allowed_domain_and_a_redirect_does_not_leave_it() {
    let url = site::serve(|head, _| match head.split(' ').nth(1).unwrap() {
        "/near" => ("302 Found\r\nLocation: /page".into(), String::new()),
        "/far" => (
            "302 Found\r\nLocation: http://elsewhere.invalid/".into(),
            String::new(),
        ),
        "/page" => site::ok(
            "text/html",
            "<script>hidden()</script><p>Fish &amp; chips</p>",
        ),
        _ => ("404 Not Found".into(), String::new()),
    });
    let by_name = url.replace("127.0.0.1", "localhost");
    let calls = [
        format!("{url}/near"),
        format!("{url}/far"),
        format!("{url}/none"),
        format!("{by_name}/page"),
        "file:///x".into(),
    ];
    let played = play(
        &Scratch::new(),
        &["--allowedTools=WebFetch(domain:127.0.0.1)"],
        &calls.map(|url| fetch(&url)),
    );
    assert_eq!(played.ok(0).trim(), "Fish & chips");
    assert!(
        played
            .ok(1)
            .starts_with("It redirects to http://elsewhere.invalid/.")
    );
    played.failed(2, "404");
    played.failed(3, "denied");
    played.failed(4, "http or https");
}

#[test]
fn a_page_is_read_in_the_encoding_that_its_server_names() {
    let url = site::serve(|_, _| site::ok("text/plain; charset=ISO-2022-JP", "\x1b$BF|K\\\x1b(B"));
    let played = play(&Scratch::new(), &[BYPASS], &[fetch(&url)]);
    assert_eq!(played.ok(0), "日本");
}
