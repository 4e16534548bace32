# Every setting of nymgate. Use a copy with `nymgate serve --config FILE`, or name it in NYMGATE_CONFIG.
# Each setting is also a variable (port is NYMGATE_PORT; a list is `a,b`, a table is JSON), and a few are flags.
# Flags outrank variables, which outrank this file. Active lines show defaults; commented ones are samples.
# The tables of docs/configuration.md are made from these comments, by `python -m tests.test_docs`.

## Listening

# The address to listen on.
host: 127.0.0.1
# The port to listen on.
port: 8787
# Host names that the proxy answers to, besides localhost and bare addresses.
# allowed_hosts: [nymgate, "*.corp.example"]
# Web pages and browser-based clients that may call it. All others are refused.
# allowed_origins: [https://chat.corp.example]
# The largest request, with its pictures and files.
max_body_mb: 32
# The most text in one request. A million tokens are about 4 million characters. Each string counts as at least 50.
max_characters: 5000000
# Print the masked text as it leaves.
show: false
# Serve the page at /ui/, which `nymgate ui` opens. With false, what was allowed there is masked again.
ui: true
# debug, info, warning or error. No level logs a value or a key.
log_level: info
# text, or json: one object a line, with the request's id.
log_format: text
# Serve HTTPS with this certificate.
# tls_cert_file: /etc/nymgate/tls.crt
# Its key, unless that is in the same file.
# tls_key_file: /etc/nymgate/tls.key
# The most requests at once, streams included. Further ones get 503.
max_requests: 1000
# Seconds that running streams get to finish after SIGTERM.
shutdown_timeout: 60

## The upstream

# The base URL of a server that speaks the client's format (see docs/providers.md). The default is a local Ollama.
upstream: http://127.0.0.1:11434/v1
# Sent in place of the client's key. Without it the client's own key is passed on.
# upstream_key: sk-example
# A shell command that prints the key, for one that expires. It outranks `upstream_key`, and runs again after five
# minutes or a 401.
# upstream_key_command: yc iam create-token
# Headers to add to every request to `upstream`.
# upstream_headers: {x-data-logging-enabled: "false"}
# `many` if the upstream reads system messages between turns, which keeps its prompt cache. Unset, it is `many` for
# OpenAI and Azure OpenAI, and else `one`.
# upstream_system_messages: many
# Further upstreams. Each takes the requests for its `models`, and those that hold its `types`, which it answers with
# its `model`. It gets only its own `key`, never the client's, and may have its own `key_command`, `headers`
# and `system_messages`.
# upstreams:
#   claude: {url: https://api.anthropic.com, key: sk-example, models: [claude-*]}
#   local: {url: http://127.0.0.1:11434/v1, models: [llama*], types: [NHS, OMS], model: llama3.2}
# An HTTP or SOCKS5 proxy. Without it HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY apply.
# upstream_proxy: http://proxy.corp.example:3128
# Certificates to trust besides the system's and certifi's.
# ca_bundle: /etc/ssl/corp-ca.pem
# Seconds of silence from the upstream before the call fails.
upstream_timeout: 600
# Request headers to forward to `upstream`, unmasked, besides the key and the provider's own.
# forward_headers: [HTTP-Referer, X-Title]
# Forward sound and files that can't be masked as they are, and pictures too unless `pictures` is mask.
allow_media: false
# What is sent for a picture: text (its masked text) or mask (the picture with its values painted over). With refuse,
# the request gets 415 (see docs/files.md).
pictures: text
# Routes to relay with no masking at all. Any other unknown route is refused.
# unmasked_routes: [/v1/images/generations]

## Trusted models (see docs/trusted.md)

# Whether the rewriter, the judges and the detector `llm` may use `upstream`. Unset, only the default Ollama address
# is trusted. One of `upstreams` is trusted if it has `trusted: true`.
# upstream_trusted: true
# The `model` and `upstream` (by default the first trusted one) of each role: rewriter, scorer, detector, and the
# judges coverage, validity, type_fidelity, attribute_fidelity, relations and ratings. `default` serves the rest.
# roles:
#   default: {model: llama3.2}
#   ratings: {model: qwen3, upstream: default}

## What the model is told

# Tells the model about placeholders, once something is masked. An empty string switches it off.
# The default is followed by the forms of each type in the request, such as [PERSON_1.first]; your own is not.
instruction: >-
  Tokens in square brackets are real names and values, which the user sees in their place.
  Answer as usual, in the user's language and the format that is asked for,
  and copy the token exactly, with any suffix, wherever its value belongs.
  Only if no token can give the answer, say that a value is hidden from you.
# In Russian conversations, tell the model each person's gender, so that verbs and greetings agree.
gender_notes: true
# Facts to tell the model beside the placeholders (see docs/replies.md), out of town, country and checksum.
# disclose: [town, checksum]
# Whether `<nomask>Leeds</nomask>` in a user's message sends that occurrence as it is.
nomask_tags: true

## The vault (see docs/vault.md)

# Holds the encrypted vault. The default is nymgate/data in your user data folder.
# data_dir: /var/lib/nymgate
# The vault's key, made on the first run. It must be outside data_dir.
# The default is nymgate/vault.key in your user configuration folder.
# vault_key_file: /run/secrets/nymgate-key
# Or the key itself, best given as NYMGATE_VAULT_KEY: 64 hex digits, or a passphrase of 16 characters or more.
# vault_key: a long random passphrase
# Keep the vault on PostgreSQL instead, for replicas to share. It needs the postgres extra.
# database_url: postgresql://nymgate:password@db.corp.example/nymgate
# The server deletes a conversation after this many days without a new turn. 0 keeps it for good.
retention_days: 30

## Detection (see docs/detection.md)

# default, or strict: also well-known names, places, dates, and company and case numbers.
profile: default
# How readily the tagger masks a doubtful word: low, normal or high (see docs/figures.md).
sensitivity: normal
# placeholder, or substitute: realistic stand-ins in place of [PERSON_1].
mode: placeholder
# What finds the values. Others are llm, gliner, huggingface, pii-guard, or a plug-in.
detectors: [rules, tagger]
# Options for each detector, under its name.
# detector_options:
#   tagger: {folder: /models/tagger}
# Seconds that masking may take, plus one for every 500 bytes of the request. Past that it is refused.
detector_timeout: 30
# An action for a type: mask (with a placeholder), substitute, redact (for good), keep, or block (the request).
# DOB can also show the age.
# types: {CARD: redact, SECRET: block, IP: keep, DOB: age}
# Phrases that stay visible. A phrase must cover the whole of a value.
# allow: [Acme Widgets Ltd]
# Your own types: a list of terms, or a UTF-8 file with one on each line.
# terms:
#   PROJECT: [Blue Heron]
#   CUSTOMER: /etc/nymgate/customers.txt
# Your own types as regular expressions. With a group named `value`, only that group is masked.
# patterns:
#   TICKET: 'HR-\d{6}'
# Tools whose arguments stay masked, because they send them outside. `*` stands for any characters.
# A built-in tool is named by its call's type, such as shell, computer or apply_patch.
# masked_tools: [web_search, "fetch_*"]
# Hosts whose links may hold restored values, beside those that the user or the system prompt names.
# link_hosts: [crm.example.com, "*.intranet.example"]

## A team gateway (see docs/teams.md)

# Let the proxy listen beyond loopback although no gateway key exists.
allow_anonymous: false
# Protect nothing: pass requests and replies unchanged, and only count what would have been masked.
shadow: false
# One JSON line for each request, never with a value: a file, or `-` for stdout.
# audit_log: /var/log/nymgate/audit.jsonl
# Named policies, for `nymgate keys create NAME --policy hr` and `group_policies`. One may set profile, mode, shadow,
# user_rate and user_concurrency, add to types, allow, terms, patterns and masked_tools, and limit models and
# upstreams, where the setting `upstream` is named `default`.
# Its callers can allow a value on the page only if it has `may_allow: true`.
# policies:
#   hr: {profile: strict, types: {CARD: block}, models: ["gpt-*"], upstreams: [default]}
# The header by which a shared front end tells its users apart.
# user_header: X-OpenWebUI-User-Id
# Refuse a request without `user_header`. If `front_end_keys` is set, this applies only to those keys.
require_user_header: false
# The most requests in a minute for each person who signs in or is named by `user_header`.
# user_rate: 30
# The most requests at once for each such person.
# user_concurrency: 4
# The names of the keys that shared front ends hold. Only these keys may send `group_header`.
# front_end_keys: [webui]
# The header in which a front end gives a person's role, or their groups with commas between them.
# group_header: X-OpenWebUI-User-Role
# The policy for each group, from `group_header` or a sign-in token. The first line that fits decides; `*` fits all.
# group_policies: {people-team: hr}
# Let in the tokens of an OpenID Connect `issuer` that are for this `audience`. It may also have `groups_claim` and
# `algorithms`. It needs the oidc extra.
# oidc: {issuer: "https://login.corp.example/realms/staff", audience: nymgate}
