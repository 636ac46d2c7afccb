version: "2"
