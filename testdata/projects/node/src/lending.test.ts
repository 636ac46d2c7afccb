import { describe, expect, it } from "vitest";

import { lateFee, renew } from "./index.js";

describe("lateFee", () => {
  it("is free on time", () => {
    expect(lateFee(0)).toBe(0);
  });

  it("grows by the day up to a limit", () => {
    expect(lateFee(2)).toBe(50);
    expect(lateFee(400)).toBe(1000);
  });
});

describe("renew", () => {
  it("adds a period", () => {
    expect(renew({ dueInDays: 1, renewals: 0 })).toEqual({ dueInDays: 15, renewals: 1 });
  });

  it("refuses a third renewal", () => {
    expect(() => renew({ dueInDays: 1, renewals: 2 })).toThrow(RangeError);
  });
});
