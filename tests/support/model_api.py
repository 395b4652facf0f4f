"""A loopback server that gives canned HTTP responses in order, and the last one from then on."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    """`body` is JSON, or bytes to send as they are. A status of 0 hangs up without an answer."""

    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    path: str
    headers: dict
    body: dict


class CannedApi(ThreadingHTTPServer):
    def __init__(self, *responses):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.responses = list(responses)
        self.received = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(Received(self.path, headers, body))
        queue = self.server.responses
        response = queue.pop(0) if len(queue) > 1 else queue[0]
        if not response.status:
            return
        is_raw = isinstance(response.body, bytes)
        content = response.body if is_raw else json.dumps(response.body).encode()
        self.send_response(response.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (usual | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def anthropic_error(status, kind, message, **headers):
    body = {"type": "error", "error": {"type": kind, "message": message}, "request_id": "req_1"}
    return Response(status, body, {k.replace("_", "-"): v for k, v in headers.items()})


def anthropic_message(text, stop_reason="end_turn"):
    usage = {"input_tokens": 700, "cache_read_input_tokens": 200, "output_tokens": 34}
    content = [{"type": "text", "text": text}] if text else []
    message = {"id": "msg_1", "type": "message", "role": "assistant", "content": content}
    return Response(200, message | {"stop_reason": stop_reason, "usage": usage})


def openai_error(status, kind, code, message, **headers):
    body = {"error": {"message": message, "type": kind, "param": None, "code": code}}
    return Response(status, body, {k.replace("_", "-"): v for k, v in headers.items()})


def openai_completion(text, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 900, "completion_tokens": 34, "total_tokens": 934}
    return Response(200, {"object": "chat.completion", "choices": [choice], "usage": usage})
