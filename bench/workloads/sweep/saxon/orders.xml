<orders>
  <order day="2024-03-01" town="Lyon"><item name="tea" count="2" price="3.50"/><item name="cup" count="1" price="8.00"/></order>
  <order day="2024-03-04" town="Graz"><item name="tea" count="5" price="3.25"/></order>
  <order day="2024-04-11" town="Lyon"><item name="pot" count="1" price="24.90"/><item name="cup" count="6" price="7.50"/></order>
</orders>
