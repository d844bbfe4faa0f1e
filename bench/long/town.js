// rhino's long job: objects, closures, arrays, strings, regular expressions and JSON. Takes a size and a seed.
var size = Number(arguments[0]), state = Number(arguments[1]);

function random(bound) {
  state = (state * 48271 + 11) % 2147483647;
  return state % bound;
}

function Citizen(id) {
  this.name = "citizen" + id.toString(36);
  this.x = random(100);
  this.y = random(100);
  this.coins = random(50);
}

Citizen.prototype.distanceTo = function (other) {
  var dx = this.x - other.x, dy = this.y - other.y;
  return Math.sqrt(dx * dx + dy * dy);
};

function trade(citizens) {
  citizens.forEach(function (buyer) {
    for (var i = 0; i < 10; i++) {
      var seller = citizens[random(citizens.length)];
      if (buyer.coins > 0 && buyer.distanceTo(seller) < 40) {
        buyer.coins--;
        seller.coins++;
      }
    }
  });
}

function countPrimes(limit) {
  var isComposite = [], count = 0;
  for (var n = 2; n < limit; n++) {
    if (isComposite[n]) continue;
    count++;
    for (var multiple = n * n; multiple < limit; multiple += n) isComposite[multiple] = true;
  }
  return count;
}

function ways(steps) {
  return steps < 2 ? 1 : ways(steps - 1) + ways(steps - 2);
}

var checksum = 0;
for (var round = 0; round < size; round++) {
  var citizens = [], districts = {};
  for (var id = 0; id < 200; id++) citizens.push(new Citizen(id + round));
  trade(citizens);
  citizens.sort(function (a, b) { return b.coins - a.coins || (a.name < b.name ? -1 : 1); });
  citizens.forEach(function (citizen) {
    var key = (citizen.x >> 4) + ":" + (citizen.y >> 4);
    districts[key] = (districts[key] || 0) + citizen.coins;
  });
  var names = JSON.parse(JSON.stringify(citizens.slice(0, 50))).map(function (citizen) { return citizen.name; });
  var text = names.join(" ").replace(/citizen(\w+)/g, function (all, code) { return code.toUpperCase(); });
  for (var i = 0; i < text.length; i++) checksum = (checksum * 31 + text.charCodeAt(i)) | 0;
  for (var key in districts) checksum ^= districts[key];
  checksum += countPrimes(1000 + random(1000)) + ways(12 + random(4));
}
print(checksum);
