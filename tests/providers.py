"""A model server on loopback that speaks the formats of OpenAI, Anthropic and Google, and misbehaves on request."""

import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS_IN, TOKENS_OUT = 11, 7


@dataclass
class Answer:
    """With a `status` other than 200, `text` is the error's message. `body` replaces the whole answer."""

    text: str | None = ""
    stop: str = "stop"
    status: int = 200
    code: str | None = None
    delay: float = 0
    body: object = None


class Server(ThreadingHTTPServer):
    """`respond` turns a prompt into an `Answer`, or into the text of one."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = lambda prompt: "Hello."
        self.prompts, self.requests, self.headers = [], [], []
        self.busy = self.most_busy = 0
        self.lock = threading.Lock()
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = "".join(_texts(request.get("messages") or request.get("input") or request["contents"]))
        with server.lock:
            server.prompts.append(prompt)
            server.requests.append(request)
            server.headers.append(str(self.headers))
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
            answer = server.respond(prompt)
        answer = Answer(answer) if isinstance(answer, str) else answer
        time.sleep(answer.delay)
        with server.lock:
            server.busy -= 1
        error = {"error": {"message": answer.text, "code": answer.code or answer.status, "type": "error"}}
        body = json.dumps(answer.body or (_body(self.path, answer) if answer.status == 200 else error)).encode()
        is_streamed = request.get("stream") and "/messages" in self.path and answer.status == 200 and not answer.body
        body = _events(json.loads(body)).encode() if is_streamed else body
        self.send_response(answer.status)
        self.send_header("Content-Type", "text/event-stream" if is_streamed else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def _events(message):
    """Anthropic's client asks for a stream once a reply may be long, as by default."""
    text, ending = message["content"][0]["text"], {"stop_reason": message["stop_reason"], "stop_sequence": None}
    events = {
        "message_start": {"message": message | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
        "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": text}},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": ending, "usage": message["usage"]},
        "message_stop": {},
    }
    return "".join(f"event: {kind}\ndata: {json.dumps({'type': kind} | rest)}\n\n" for kind, rest in events.items())


def _texts(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(each, dict | list):
            yield from _texts(each)
        elif key in ("text", "content") and each:
            yield each


def _body(path, answer):
    is_cut, common = answer.stop == "length", {"id": "1", "model": "m"}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    if "/messages" in path:
        content, stop = [{"type": "text", "text": answer.text}], "max_tokens" if is_cut else "end_turn"
        return common | {
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": stop,
            "usage": usage,
        }
    if "generateContent" in path:
        content = {"role": "model", "parts": [{"text": answer.text}]}
        counts = {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT, "totalTokenCount": 18}
        return {
            "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if is_cut else "STOP"}],
            "usageMetadata": counts,
        }
    if "/responses" in path:
        content = [{"type": "output_text", "text": answer.text, "annotations": []}]
        message = {"type": "message", "id": "2", "role": "assistant", "status": "completed", "content": content}
        usage |= {
            "total_tokens": 18,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }
        ending = (
            {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
            if is_cut
            else {"status": "completed"}
        )
        return common | ending | {"object": "response", "created_at": 0, "output": [message], "usage": usage}
    choice = {"index": 0, "message": {"role": "assistant", "content": answer.text}, "finish_reason": answer.stop}
    counts = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": 18}
    return common | {"object": "chat.completion", "created": 0, "choices": [choice], "usage": counts}
