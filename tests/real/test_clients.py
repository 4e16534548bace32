"""Real client libraries, through the proxy, to a real Ollama."""

import anthropic
import langchain_anthropic
import langchain_ollama
import langchain_openai
import ollama as ollama_sdk
import openai
import pytest

MAIL = "m.fairweather@example.org"
PROMPT = f"Repeat this sentence exactly: Please write to Mrs Marjorie Fairweather at {MAIL} today."
MESSAGES = [{"role": "user", "content": PROMPT}]
MODEL, TOKENS = "smollm2", 30
OPTIONS = {"temperature": 0, "num_predict": TOKENS, "num_ctx": 4096}  # Ollama cuts a longer prompt silently


def openai_at(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="unused")


def openai_chat(url, stream):
    reply = openai_at(url).chat.completions.create(
        model=MODEL, messages=MESSAGES, temperature=0, max_tokens=TOKENS, stream=stream
    )
    return (
        "".join(part.choices[0].delta.content or "" for part in reply) if stream else reply.choices[0].message.content
    )


def openai_completions(url, stream):
    reply = openai_at(url).completions.create(
        model=MODEL, prompt=PROMPT, temperature=0, max_tokens=TOKENS, stream=stream
    )
    return "".join(part.choices[0].text for part in (reply if stream else [reply]))


def openai_responses(url, stream):
    request = {"model": MODEL, "input": PROMPT, "temperature": 0, "max_output_tokens": TOKENS}
    if not stream:
        return openai_at(url).responses.create(**request).output_text
    with openai_at(url).responses.stream(**request) as events:
        text = "".join(event.delta for event in events if event.type == "response.output_text.delta")
        assert events.get_final_response().output_text == text
    return text


def anthropic_messages(url, stream):
    client = anthropic.Anthropic(base_url=url, api_key="unused")
    request = {"model": MODEL, "messages": MESSAGES, "max_tokens": TOKENS, "extra_body": {"temperature": 0}}
    if not stream:
        return client.messages.create(**request).content[0].text
    with client.messages.stream(**request) as events:
        return events.get_final_text()


def ollama_chat(url, stream):
    reply = ollama_sdk.Client(url).chat(MODEL, MESSAGES, options=OPTIONS, stream=stream)
    return "".join(part.message.content for part in (reply if stream else [reply]))


def ollama_generate(url, stream):
    reply = ollama_sdk.Client(url).generate(MODEL, PROMPT, options=OPTIONS, stream=stream)
    return "".join(part.response for part in (reply if stream else [reply]))


def check(ollama, text):

    assert "Mrs [PERSON_1] at [EMAIL_1]" in ollama.sent[-1]
    assert not any(value in ollama.sent[-1].lower() for value in ("marjorie", "fairweather"))
    assert "Fairweather" in text
    assert "[PERSON_1]" not in text
    assert "[EMAIL_1]" not in text


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "ask", [openai_chat, openai_completions, openai_responses, anthropic_messages, ollama_chat, ollama_generate]
)
def test_an_sdk_gets_back_what_ollama_never_saw(ollama, ask, stream):
    check(ollama, ask(ollama.url, stream))


@pytest.mark.parametrize("maker", ["openai", "anthropic", "ollama"])
def test_langchain_streams(ollama, maker):
    url, common = ollama.url, {"model": MODEL, "temperature": 0, "max_tokens": TOKENS, "api_key": "unused"}
    model = {
        "openai": lambda: langchain_openai.ChatOpenAI(base_url=f"{url}/v1", **common),
        "anthropic": lambda: langchain_anthropic.ChatAnthropic(base_url=url, **common),
        "ollama": lambda: langchain_ollama.ChatOllama(base_url=url, model=MODEL, **OPTIONS),
    }[maker]()
    check(ollama, "".join(part.text for part in model.stream(PROMPT)))


def test_three_clients_embed_a_name_alike(ollama):
    text = "Ask Mrs Marjorie Fairweather."
    langchain = langchain_openai.OpenAIEmbeddings(
        base_url=f"{ollama.url}/v1", api_key="unused", model=MODEL, check_embedding_ctx_length=False
    )
    vector = openai_at(ollama.url).embeddings.create(model=MODEL, input=text).data[0].embedding
    native = ollama_sdk.Client(ollama.url, headers={"authorization": "Bearer unused"}).embed(MODEL, text)
    assert langchain.embed_query(text) == pytest.approx(vector, abs=1e-3)
    assert native.embeddings[0] == pytest.approx(vector, abs=1e-3)
    assert not any("Fairweather" in body for body in ollama.sent)


def test_models_are_listed_and_shown(ollama):
    client = ollama_sdk.Client(ollama.url)
    assert f"{MODEL}:latest" in [model.id for model in openai_at(ollama.url).models.list()]
    assert f"{MODEL}:latest" in [model.model for model in client.list().models]
    assert openai_at(ollama.url).models.retrieve(MODEL).id == MODEL
    assert client.show(MODEL).template
