import openai
import pytest

MAIL = "m.fairweather@example.org"
PROMPT = f"Repeat this sentence exactly: Please write to Mrs Marjorie Fairweather at {MAIL} today."


@pytest.mark.parametrize("stream", [False, True])
def test_ollama_sees_no_personal_data_and_the_reply_has_it_back(ollama, stream):
    client = openai.OpenAI(base_url=f"{ollama.url}/v1", api_key="unused")
    assert "smollm2:latest" in [model.id for model in client.models.list()]
    reply = client.chat.completions.create(
        model="smollm2", messages=[{"role": "user", "content": PROMPT}], temperature=0, max_tokens=40, stream=stream
    )
    text = (
        "".join(part.choices[0].delta.content or "" for part in reply) if stream else reply.choices[0].message.content
    )

    assert "Mrs [PERSON_1] at [EMAIL_1]" in ollama.sent[-1]
    assert not any(value in ollama.sent[-1].lower() for value in ("marjorie", "fairweather"))
    assert "Marjorie Fairweather" in text
    assert MAIL in text
