import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { createApp } from "../src/app.js";

let server: Server;

beforeEach(async () => {
  server = createApp().listen(0, "127.0.0.1");
  await once(server, "listening");
});

afterEach(() => {
  server.close();
});

function call(method: string, path: string, body?: object): Promise<Response> {
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
  return fetch(address, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
}

function save(changes: object = {}): Promise<Response> {
  return call("POST", "/bookmarks", { url: "https://example.com/a", title: "A", ...changes });
}

it("is healthy", async () => {
  expect((await (await call("GET", "/health")).json()).uptime).toBeGreaterThan(0);
});

describe("saving", () => {
  it("gives the bookmark back", async () => {
    const response = await save();
    expect(response.status).toBe(201);
    expect(await response.json()).toMatchObject({ id: 1, url: "https://example.com/a", title: "A" });
  });

  it("refuses what is no link", async () => {
    expect((await save({ url: "nonsense" })).status).toBe(400);
  });

  it("refuses a long heading", async () => {
    expect((await save({ title: "x".repeat(81) })).status).toBe(400);
  });

  it("refuses a second copy", async () => {
    await save();
    expect((await save()).status).toBe(409);
  });

  it("evens out the case", async () => {
    expect((await (await save({ tags: ["News"] })).json()).tags).toEqual(["news"]);
  });
});

describe("reading", () => {
  it("lists everything", async () => {
    await save();
    await save({ url: "https://example.com/b" });
    expect(await (await call("GET", "/bookmarks")).json()).toHaveLength(2);
  });

  it("narrows the list", async () => {
    await save({ tags: ["news"] });
    await save({ url: "https://example.com/b" });
    expect(await (await call("GET", "/bookmarks?tag=news")).json()).toMatchObject([{ id: 1 }]);
  });

  it("gets one", async () => {
    await save();
    expect(await (await call("GET", "/bookmarks/1")).json()).toMatchObject({ title: "A" });
  });

  it("misses one", async () => {
    expect((await call("GET", "/bookmarks/9")).status).toBe(404);
  });
});

describe("removing", () => {
  it("forgets the bookmark", async () => {
    await save();
    expect((await call("DELETE", "/bookmarks/1")).status).toBe(204);
    expect(await (await call("GET", "/bookmarks")).json()).toEqual([]);
  });

  it("misses one", async () => {
    expect((await call("DELETE", "/bookmarks/9")).status).toBe(404);
  });
});
