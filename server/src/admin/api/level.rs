//! The level from above. It is drawn when first asked for, once for each version of the game.

use std::sync::Arc;

use axum::{Json, http::StatusCode};
use tokio::{sync::watch, time::timeout};

use super::{ApiError, ApiResult, InRoom, background};
use crate::admin::floor_plan::FloorPlan;

pub(super) type Drawing = watch::Receiver<Option<Result<Arc<FloorPlan>, ApiError>>>;

pub(super) async fn plan(InRoom(room): InRoom) -> ApiResult<Json<Arc<FloorPlan>>> {
    let game = room.admin.call(|it| Arc::clone(it.core.world().game())).await?;
    let fingerprint = game.fingerprint();
    let mut drawing = {
        let mut latest = room.admin_records.drawing.lock().await;
        latest.take_if(|(of, drawing)| {
            *of != fingerprint || matches!(*drawing.borrow(), Some(Err(_)))
        });
        let (_, drawing) = latest.get_or_insert_with(|| {
            let (done, drawing) = watch::channel(None);
            let draw = background::run(move || Arc::new(FloorPlan::of(&game)));
            tokio::spawn(async move { done.send_replace(Some(draw.await)) });
            (fingerprint, drawing)
        });
        drawing.clone()
    };
    let _ = timeout(background::TIMEOUT, drawing.wait_for(Option::is_some)).await;
    let drawn = drawing.borrow().clone();
    let not_yet =
        || ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "the level is still being drawn");
    Ok(Json(drawn.ok_or_else(not_yet)??))
}
