import { z } from "zod";

export const newBookmark = z.object({
  url: z.string().url(),
  title: z.string().max(80),
  tags: z.array(z.string()).default([]),
});

export type Bookmark = z.infer<typeof newBookmark> & { id: number };

export class Bookmarks {
  private all: Bookmark[] = [];
  private lastId = 0;

  hasUrl(url: string): boolean {
    return this.all.some((bookmark) => bookmark.url === url);
  }

  add(input: z.infer<typeof newBookmark>): Bookmark {
    const tags = input.tags.map((tag) => tag.toLowerCase());
    const bookmark = { ...input, tags, id: ++this.lastId };
    this.all.push(bookmark);
    return bookmark;
  }

  find(id: number): Bookmark | undefined {
    return this.all.find((bookmark) => bookmark.id === id);
  }

  list(tag?: string): Bookmark[] {
    return tag ? this.all.filter((bookmark) => bookmark.tags.includes(tag)) : this.all;
  }

  remove(id: number): void {
    this.all = this.all.filter((bookmark) => bookmark.id !== id);
  }
}
