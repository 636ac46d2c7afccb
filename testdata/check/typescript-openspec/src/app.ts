import express, { type Express, type RequestHandler } from "express";
import { Bookmarks, newBookmark } from "./bookmarks.js";

function guarded(handler: RequestHandler): RequestHandler {
  return async (req, res, next) => {
    try {
      await handler(req, res, next);
    } catch (error) {
      next(error);
    }
  };
}

export function createApp(): Express {
  const app = express();
  const bookmarks = new Bookmarks();
  app.use(express.json());

  app.get("/health", (_req, res) => {
    res.json({ uptime: process.uptime() });
  });

  app.post(
    "/bookmarks",
    guarded((req, res) => {
      const parsed = newBookmark.safeParse(req.body);
      if (!parsed.success) {
        res.status(400).json({ error: parsed.error.message });
        return;
      }
      if (bookmarks.hasUrl(parsed.data.url)) {
        res.status(409).json({ error: "this link is saved already" });
        return;
      }
      res.status(201).json(bookmarks.add(parsed.data));
    }),
  );

  app.get("/bookmarks", (req, res) => {
    res.json(bookmarks.list(req.query.tag as string | undefined));
  });

  app.get("/bookmarks/:id", (req, res) => {
    const bookmark = bookmarks.find(Number(req.params.id));
    if (!bookmark) {
      res.status(404).json({ error: "not found" });
      return;
    }
    res.json(bookmark);
  });

  app.delete("/bookmarks/:id", (req, res) => {
    if (!bookmarks.find(Number(req.params.id))) {
      res.status(404).json({ error: "not found" });
      return;
    }
    bookmarks.remove(Number(req.params.id));
    res.status(204).end();
  });

  return app;
}
