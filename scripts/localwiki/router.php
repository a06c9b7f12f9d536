<?php
// For php -S: serves the uploads, which are kept outside MediaWiki's folder, and short addresses.
$path = rawurldecode( explode( '?', $_SERVER['REQUEST_URI'] )[0] );

if ( str_starts_with( $path, '/images/' ) ) {
	$file = dirname( getenv( 'MW_CONFIG_FILE' ) ) . $path;
	if ( str_contains( $path, '..' ) || !is_file( $file ) ) {
		http_response_code( 404 );
		return;
	}
	header( 'Content-Type: ' . mime_content_type( $file ) );
	readfile( $file );
} elseif ( str_starts_with( $path, '/wiki/' ) ) {
	$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
	unset( $_SERVER['PATH_INFO'], $path );
	chdir( $_SERVER['DOCUMENT_ROOT'] );
	require 'index.php';
} else {
	return false;
}
