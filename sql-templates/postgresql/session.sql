-- Pins every setting that changes how a value is read or written as text.
set time zone 'UTC';
set client_encoding = 'UTF8';
set standard_conforming_strings = on;
set datestyle = 'ISO, YMD';
set intervalstyle = postgres;
set extra_float_digits = 3;
-- A trigger's notice for each row would pile up unread during a COPY.
set client_min_messages = error;
