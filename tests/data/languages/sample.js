'use strict';

const http = require('node:http');
var { join } = require('path');
var debug = require('debug')('app');
import React from 'react';

const PORT = 8080, HOST = 'localhost';
var app = exports = module.exports = {};

/**
 * Start listening.
 * @param {number} port
 */
app.listen = function listen(port) {
  function ready() {}
  return http.createServer().listen(port, ready);
};

function View(name) {
  this.name = name;
  this.close = function () {};
}

View.prototype.render = function (options) {};
View.prototype = {
  lookup(name) {},
  resolve: function (dir) {},
};
exports.compile = (value) => value;
module.exports.parse = async function (text) {};
app.set = app.put = function (key) {};
module.exports = function createApp() {};

export const add = (a, b) => a + b;
export function* ids() {}
const helpers = {
  size: 3,
  trim(text) {},
  pad: (text) => text,
};

export default class Cart extends Base {
  static count = 0;
  #items = [];
  handle = (event) => {};
  get total() {}
  static async load(id) {}
}

const Model = class extends Base {
  save() {}
};

export const Button = React.memo(function Button({ label }) {
  return <button>{label}</button>;
});

(function () {
  function hidden() {}
})();

router.get('/users/:id', async (request, response) => {
  response.send(1);
});

describe('Cart', () => {
  it('adds an item', () => {
    expect(1).toBe(1);
  });
  test.each([1])('removes %d', async () => {});
});
