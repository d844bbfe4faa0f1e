/** @constructor */
function Queue() {
  /** @type {!Array.<number>} */
  this.items = [];
}

/** @param {number} item */
Queue.prototype.add = function(item) {
  var index = this.items.length;
  while (index > 0 && this.items[index - 1] > item) {
    this.items[index] = this.items[--index];
  }
  this.items[index] = item;
};

/** @return {number} */
Queue.prototype.unused = function() { return this.items.length; };

var queue = new Queue();
for (var step = 0; step < 4 * 5; step++) queue.add(step * 7 % 11);
alert(queue.items.join(','));
