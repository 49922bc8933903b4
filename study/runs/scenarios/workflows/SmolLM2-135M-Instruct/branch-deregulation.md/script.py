{
  "estimate": {
    "s": {
      null: 0
    },
    "se": {
      null: 0
    },
  },
  "outcome": {
    "rejects": {
      null: 0
    },
    "trend": {
      null: 0
    }
  },
  "treatment": {
    "rejects": {
      null: 0
    },
    "outcome": {
      "rejectes": {
        null: null
      },
      "s": null,
      "se": null,
      "outcome": {
        null: null
      },
      "ts": null,
      ...
    }
  },
  "instruments": {
    null: {
      null: ...
    },
    null: null,
    ...
  },
};
