/** Internal. MariaDB and MySQL as sites. */
@NullMarked
package dev.steelyard.connector.mariadb;

import org.jspecify.annotations.NullMarked;
