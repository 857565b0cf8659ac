import java.sql.*;
import java.util.*;

/** Prints what JDBC's metadata says of the schema "shop": Metadata URL USER PASSWORD. */
public class Metadata {
    static void print(String title, ResultSet rows, String... columns) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            List<String> fields = new ArrayList<>();
            for (String column : columns) fields.add(rows.getString(column));
            lines.add(String.join(" ", fields));
        }
        System.out.println(title + ": " + String.join(", ", lines));
    }

    public static void main(String[] words) throws SQLException {
        try (Connection connection = DriverManager.getConnection(words[0], words[1], words[2])) {
            DatabaseMetaData data = connection.getMetaData();
            print("catalogs", data.getCatalogs(), "TABLE_CAT");
            print("schemas", data.getSchemas(null, "sh%"), "TABLE_SCHEM");
            print("tables", data.getTables(null, "shop", "%", new String[] {"TABLE", "VIEW"}), "TABLE_NAME", "TABLE_TYPE", "REMARKS");
            print("columns", data.getColumns(null, "shop", "items", "%"), "COLUMN_NAME", "TYPE_NAME", "COLUMN_SIZE", "IS_NULLABLE");
            print("primary", data.getPrimaryKeys(null, "shop", "sales"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME");
            print("imported", data.getImportedKeys(null, "shop", "sales"), "FKCOLUMN_NAME", "PKTABLE_NAME", "PKCOLUMN_NAME", "DELETE_RULE");
            print("exported", data.getExportedKeys(null, "shop", "items"), "FKTABLE_NAME", "FK_NAME");
            print("indexes", data.getIndexInfo(null, "shop", "items", false, true), "INDEX_NAME", "COLUMN_NAME", "NON_UNIQUE");
            print("best", data.getBestRowIdentifier(null, "shop", "items", 0, true), "COLUMN_NAME");
            print("functions", data.getFunctions(null, "shop", "%"), "FUNCTION_NAME");
            print("arguments", data.getFunctionColumns(null, "shop", "doubled", "%"), "COLUMN_NAME", "TYPE_NAME");
            print("procedures", data.getProcedures(null, "shop", "%"), "PROCEDURE_NAME");
            print("rights", data.getTablePrivileges(null, "shop", "cheap"), "GRANTEE", "PRIVILEGE");
            print("types", data.getTypeInfo(), "TYPE_NAME");
            System.out.println("keywords: " + !data.getSQLKeywords().isEmpty() + " " + data.getMaxColumnNameLength());

            connection.setAutoCommit(false);
            connection.setSchema("shop");
            Savepoint savepoint = connection.setSavepoint();
            connection.createStatement().execute("DELETE FROM sales");
            connection.rollback(savepoint);
            ResultSet rows = connection.createStatement().executeQuery("SELECT day, amount FROM sales");
            System.out.println("result: " + connection.getSchema() + " " + rows.getMetaData().getColumnTypeName(1));
            print("rows", rows, "amount");
        }
    }
}
