-- h2's long job: inserts, indexes, joins, grouping, updates and windows. @SIZE and @SEED are set before it.
create table customer(id int primary key, name varchar(40), region int, joined date);
create table product(id int primary key, title varchar(40), category int, price decimal(10, 2));
create table purchase(id int primary key, customer int references customer(id), product int, quantity int, placed date);
insert into customer select x, 'customer ' || mod(x * 7919 + @SEED, 100003), mod(x * 31 + @SEED, 17),
    dateadd(day, mod(x * 13, 3000), date '2010-01-01') from system_range(1, @SIZE / 10);
insert into product select x, concat('item-', mod(x * 104729 + @SEED, 9973), '-', char(65 + mod(x, 26))), mod(x * 11, 40),
    mod(x * 3571 + @SEED, 50000) / 100.0 from system_range(1, 2000);
insert into purchase select x, 1 + mod(x * 48271 + @SEED, @SIZE / 10), 1 + mod(x * x + @SEED * x, 2000), 1 + mod(x * 7, 9),
    dateadd(day, mod(x * 37 + @SEED, 1461), date '2018-01-01') from system_range(1, @SIZE);
create index purchase_product on purchase(product);
create index purchase_placed on purchase(placed, quantity);
create index customer_name on customer(name);
select c.region, count(*), sum(p.quantity * d.price) from purchase p join customer c on c.id = p.customer
    join product d on d.id = p.product group by c.region order by c.region;
select extract(year from placed) y, extract(month from placed) m, count(distinct customer), avg(quantity * 1.0)
    from purchase group by y, m order by y, m limit 12;
select d.category, max(c.name), min(p.placed) from product d join purchase p on p.product = d.id
    join customer c on c.id = p.customer where d.title like '%1%-A' or d.price > 300 group by d.category order by 1;
update purchase set quantity = quantity + 1 where mod(id, 5) = 0;
delete from purchase where placed between date '2019-03-01' and date '2019-06-30';
select count(*) from customer c where exists (select 1 from purchase p where p.customer = c.id and p.quantity > 9);
select * from (select customer, sum(quantity) total, rank() over (order by sum(quantity) desc, customer) place
    from purchase group by customer) where place <= 5 order by place;
select upper(substring(c.name, 10, 2)) prefix, sum(p.quantity) from customer c left join purchase p on p.customer = c.id
    group by prefix having count(*) > 10 order by 2 desc, 1 limit 10;
select id, quantity from purchase order by quantity * product desc, placed, id limit 5 offset 5000;
